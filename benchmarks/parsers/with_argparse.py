import argparse
import sys

NEW = sys.argv.pop(1) == "new"

tix = argparse.ArgumentParser(prog="tix")
tix.add_argument("--config")
commands = tix.add_subparsers(dest="command", required=True)
listing = commands.add_parser("list", help="List issues")
listing.add_argument("-n", "--limit", help="How many; there is no --team")
listing.add_argument("--all", action="store_true", help=argparse.SUPPRESS if NEW else "All")
view = commands.add_parser("view", aliases=["show"] * NEW, help="Show an issue")
view.add_argument("id")
dep = commands.add_parser("dep", help="Links").add_subparsers(dest="action", required=True)
dep.add_parser("add", help="Link").add_argument("id")
dep.add_parser("rm" if NEW else "remove", help="Unlink").add_argument("id")
if NEW:
    listing.add_argument("--state")
    listing.add_argument("--status", help=argparse.SUPPRESS)
    view.add_argument("--comments", action="store_true")
else:
    listing.add_argument("--stale", action="store_true")
    listing.add_argument("--sort")
    commands.add_parser("sync", help="Sync")
tix.parse_args()
print("Done.")
