"""What `logmine setup` would change, or has changed."""

from logmine.installation.plan import Setup
from logmine.render.document import (
    Block,
    Document,
    Facts,
    Note,
    Paragraph,
    Verbatim,
    code,
    strong,
    to_paste,
)

_PARTS = {
    "hook": "the hook that ingests all agents' logs when a Claude Code session ends, in ",
    "skill": "the skill that tells an agent how to use logmine: ",
    "receipt": "the note of what setup added, for --remove: ",
}


def setup_document(setup: Setup) -> Document:
    blocks: list[Block] = [Paragraph(strong(_headline(setup)))]
    if setup.changes:
        items = [(str(it.action), (_PARTS[it.part], code(it.file))) for it in setup.changes]
        blocks.append(Facts(items))
    if setup.command:
        blocks += [Paragraph("The hook runs:"), Verbatim(setup.command)]
    else:
        blocks.append(Paragraph(("The store stays: ", code(setup.store))))
    blocks += [Note(warning, warning=True) for warning in setup.warnings]
    if setup.changes and not setup.changed:
        again = "logmine setup" + " --remove" * setup.remove + " --yes"
        blocks.append(Paragraph(("To do it: ", to_paste(again))))
    elif not setup.remove:
        blocks.append(Paragraph(("To fill the store now: ", to_paste("logmine ingest"))))
    return Document(blocks)


def _headline(setup: Setup) -> str:
    if not setup.changes:
        return "There is nothing to remove." if setup.remove else "logmine is set up already."
    return "Made these changes:" if setup.changed else "Nothing is changed yet. This would:"
