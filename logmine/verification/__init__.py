"""Ask a new build about the forms that agents type. Start at `run.py`.

1. The forms come from logs (`logged`) or from a file (`saved`), each with how it fared before.
2. One of three answers for each: a build (`argv`), an entry point (`parser`) or schemas (`spec`).
3. `comparison` gives each form its status, and `run` turns those into an exit status.

`argv` asks `commands` and `flags`, whose every probe passes through `build` to a `process`.
`replies` and `help_text` read what comes back.
"""
