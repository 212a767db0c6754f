from logmine.redact.secrets import split_secrets


def redact(text):
    return split_secrets(text)[0]
