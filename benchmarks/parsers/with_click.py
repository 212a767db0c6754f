import sys

import click

NEW = sys.argv.pop(1) == "new"


def command(name, *params, **settings):
    return click.Command(name, params=list(params), callback=lambda **_: print("Done."), **settings)


listing = command(
    "list",
    click.Option(["-n", "--limit"], help="How many; there is no --team"),
    click.Option(["--all"], is_flag=True, hidden=NEW),
)
view = command("view", click.Argument(["id"]))
links = [command(name, click.Argument(["id"])) for name in ("add", "rm" if NEW else "remove")]
commands = [listing, view, click.Group("dep", links)]
if NEW:
    listing.params += [click.Option(["--state"]), click.Option(["--status"], hidden=True)]
    view.params.append(click.Option(["--comments"], is_flag=True))
    commands.append(command("show", *view.params, hidden=True))
else:
    listing.params += [click.Option(["--stale"], is_flag=True), click.Option(["--sort"])]
    commands.append(command("sync"))
click.Group("tix", commands, params=[click.Option(["--config"])])(prog_name="tix")
