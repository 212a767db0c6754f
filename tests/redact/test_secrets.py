"""Keys are put together when the tests run, so that no secret scanner trips on this file."""

import json

import pytest
import tree_sitter
import tree_sitter_bash
from hypothesis import given
from hypothesis import strategies as st

from logmine.redact.secrets import REDACTED
from tests.redact import redact

RANDOM = "q7Zp2Lm9" * 5
KEYS = [
    *(
        prefix + RANDOM
        for prefix in (
            "sk-", "sk-ant-api03-", "sk-proj-", "sk_live_", "whsec_", "ghp_", "ghs_",
            "github_pat_", "glpat-", "xoxb-", "AIza", "ya29.", "npm_", "hf_", "lin_api_", "xai-",
            "pypi-AgE", "dckr_pat_", "hvs.", "ops_eyJ",
        )
    ),
    "AKIA" + "Q7ZP2LM9" * 2,
    ".".join(["SG", RANDOM, RANDOM]),
    ".".join(["eyJ" + RANDOM, "eyJ" + RANDOM, RANDOM]),
]  # fmt: skip

# `§` stands for the secret.
COMMANDS = [
    "tool --token § list",
    "tool --token  §",
    "tool --password=§ && echo done",
    "tool --api-key '§' | head",
    'tool --client-secret "§"; ls',
    "tool -token §",
    "tool --pass §",
    "tool \\\n  --token § \\\n  --verbose",
    "tool --token \\\n  §",
    "tool \\\n  --password § list",
    "id=$(tool --token §)",
    "(export GITHUB_TOKEN=§)",
    "PGPASSWORD=§ psql -c 'select 1'",
    "PGPASS=§ DBPASS=§ ADMINPW=§ ROOTPWD=§ make",
    "PASS=§ PW='§' make",
    "wp config create --dbpass=§ --bindpw §",
    "MYSQL_PWD=§ DB_PASS=§ make",
    "PASSWORD=$'§' tool",
    "PASSWORD=§$(date +%s) tool",
    "export AWS_SECRET_ACCESS_KEY=§",
    "export API_KEY_PROD=§ SIGNING_KEY_B64=§ TOKEN2=§",
    "docker run -e POSTGRES_PASSWORD=§ postgres",
    "kubectl create secret generic db --from-literal=password=§",
    "java -Dspring.datasource.password=§ -jar app.jar",
    'echo "API_KEY=§" >> .env',
    "cat > .env <<'EOF'\nJWT_SECRET=§\nPORT=80\nEOF",
    "npm config set //registry.test/:_authToken §",
    "aws configure set aws_secret_access_key §",
    "git clone https://dev:§@git.test/app.git",
    "redis-cli -u redis://:§@localhost:6379",
    "curl 'https://api.test/v1?page=2&access_token=§&sort=new'",
    "curl -H 'Authorization: Bearer §' https://api.test",
    'curl -H "authorization: Basic §" https://api.test',
    'curl -H "X-Api-Key: §" https://api.test',
    "curl -H 'PRIVATE-TOKEN: §' https://api.test",
    "curl -u dev:§ https://api.test",
    "curl 'https://api.test?a&b' \\\n  -su 'dev:§'",
    """curl -d '{"user": "dev", "password": "§"}' https://api.test""",
    r'curl -d "{\"apiKey\":\"§\"}" https://api.test',
    "mysql -u root -p§ shop",
    "sshpass -p § ssh -p 2222 host",
    "docker login -u dev -p § registry.test",
    "echo § | docker login --password-stdin",
    "redis-cli -h localhost -a § ping",
    "gh secret set DEPLOY --body '§'",
    "openssl pkcs12 -passin pass:§ -in a.p12",
    '''psql -c "ALTER USER dev WITH PASSWORD '§'"''',
]
OTHER_TEXTS = [
    "db:\n  password: §\n  port: 5432",
    "  - client_secret: § # rotate",
    "config.yml:12:  token: §",
    "+api_key = §",
    '{"refresh_token":"§","expires_in":3600}',
    "{'password': '§'}",
    "connect(user='dev', password='§')",
    'os.environ["API_TOKEN"] = "§"',
    'run(["tool", "--token", "§"])',
    "argv: [tool --token §]",
    "const pw = '§';",
    "\x1b[32mAPI_TOKEN\x1b[0m=\x1b[1m§\x1b[0m",
    '\x1b[34;1m"password"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m"§"\x1b[0m',
    "Server=db;Uid=sa;Pwd=§;",
    "machine api.test login dev password §",
    "$env:API_KEY = '§'",
    'Connect-Thing -Password "§"',
    "ConvertTo-SecureString '§' -AsPlainText -Force",
    "naïve \ud83d TOKEN=§ ✓",
]
HARMLESS = [
    "AUTH_BYPASS=admin GIT_ASKPASS=echo COMPASS=north FIRSTPASS=fast tool --bypass cache",
    "PASS=17 PASS=passed; grep -E 'PASS=|FAIL=' log",
    "TOKEN_LIMIT=100000 SECRET_NAME=prod-db-2 tool run",
    "- name: DB_PASSWORD\n  valueFrom: {}",
    "const credential = this.#cached_V2(type, slot)",
    "error: unexpected argument '--token' found",
    "unknown flag: --password",
    "unknown flag: --password\nUsage: tool login",
    "error: a value is required for '--token <TOKEN>' but none was supplied",
    "error: argument --api-key: expected one argument",
    "the following arguments are required: --token, --user",
    "Missing one of '--token', '--user'.",
    "Error: --token is required",
    "Option '--password' requires an argument.",
    "the --token flag cannot be used with --password or --secret",
    "Could not read API key from 1Password",
    "error: 1Password: agent returned an error",
    "invalid token: expired",
    "token: expired",
    "Error: bad token: signature mismatch",
    "GITHUB_TOKEN: unbound variable",
    "fatal: could not read Password for 'https://git.test': No such device or address",
    "sudo: a password is required",
    "Password: \nSorry, try again.",
    "syntax error near unexpected token `('",
    "SyntaxError: Unexpected token: 'export'",
    "Authorization: required",
    "Bearer authentication is needed",
    "usage: tool [--token TOKEN] [--password=PASSWORD] [--secret <value>]",
    "  -t, --token string   Access token",
    "      --password       Prompt for it",
    "  --api-key key  Your key",
    "  - Token: gho_************",
    "tool --max-tokens 100 --token-file ./t --key name --no-password list",
    "tool --token --verbose",
    "tool --token 2>&1",
    "gh auth login --with-token < token.txt",
    "docker build --secret ./npmrc .",
    'tool --token "$TOKEN" --password $PASSWORD --secret ${SECRET}',
    'TOKEN=$(op read "op://dev/tool/key") API_KEY="$(cat key)" SECRET=`cat s` tool',
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" https://dev:${PASS}@api.test',
    'echo "${TOKEN:0:8} ${TOKEN:-unset} ${TOKEN:+set}"',
    'grep "TOKEN=" .env | cut -d"=" -f2',
    "grep 'PASSWORD='|sed 's/a/b/'",
    "print('token:', data['token'])",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "PWD=/home/dev OLDPWD=/tmp PASSWORD_FILE=/run/secrets/db SSH_KEY=~/.ssh/id_ed25519",
    "GOOGLE_APPLICATION_CREDENTIALS=service-1.json",
    '{"input_tokens": 12, "token": null, "key": "ENG-1234", "has_password": "maybe"}',
    "def login(password: str, token=None): return Client(token=token, secret=args.secret)",
    "const token = await getToken(); if (token === other) {}",
    "--- PASS: TestLogin2 (0.00s)",
    "mysql -u root -p shop && mkdir -p out",
    "sshpass -e ssh -p 2222 host",
    "docker run -p 8080:80 -u 1000:1000 nginx",
    "git push -u origin main:main",
    "git clone ssh://git@git.test:22/app.git",
    "http://localhost:3000?to=dev@mail.test",
    "commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
    "123e4567-e89b-12d3-a456-426614174000",
    "src/task-runner0123456789abcdefghij/token.py:12: error",
    "grep -- '-----BEGIN PRIVATE" + " KEY-----' *.pem",
]

BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
LINE = "Ab3+/xYz" * 8
BODY = f"{LINE}\n{LINE}\nAb3="


def shape(command):
    """The syntax tree of a command, down to its words."""

    def walk(node):
        is_word = node.type in ("word", "concatenation", "number")
        return "word" if is_word else (node.type, [walk(child) for child in node.children])

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
    return walk(parser.parse(command.encode()).root_node)


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key[:8])
@pytest.mark.parametrize("text", ["§", "rejected '§', sorry", r'"first\n§"', "\x1b[31m§\x1b[0m"])
def test_a_key_of_a_known_shape_goes_wherever_it_stands(key, text):
    assert redact(text.replace("§", key)) == text.replace("§", REDACTED)


@pytest.mark.parametrize("text", COMMANDS + OTHER_TEXTS, ids=ascii)
@pytest.mark.parametrize("secret", ["swordfish", "hunter2", RANDOM])
def test_a_named_secret_goes_and_nothing_else(text, secret):
    redacted = text.replace("§", REDACTED)
    assert redact(text.replace("§", secret)) == redacted
    assert redact(redacted) == redacted


@pytest.mark.parametrize("command", COMMANDS)
def test_a_redacted_command_keeps_its_structure(command):
    command = command.replace("§", "hunter2")
    assert shape(redact(command)) == shape(command)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("PASSWORD='§' tool", 'two words; "and" $more'),
        ('tool --passphrase "§" x', r"it's \"so\" long"),
        (r'"{\"password\": \"§\"}"', r"it's \\\"so\\\" long"),
        ("tool --password § x", r"two\ words\!"),
        ("postgres://dev:§@db/shop", "p@ss:w0rd!"),
        ("DB_PASSWORD=§\nPORT=80", "a&b(c"),
        ("  password: §\n", "a&b(c"),
        ('"password": "§', "cut-off"),
        ("PASSWORD_HASH_SECRET='§'", "$2b$10$abc"),
        ("curl -H 'Cookie: §' x", "sid=abc; theme=dark"),
        ("< Set-Cookie: §; HttpOnly", "sid=abc"),
        ("STRIPE_KEY=§", RANDOM),
        ("API_TOKEN_EU=§", RANDOM),
        ("<password>§</password>", "hunter2"),
        ("    client-key-data: §", RANDOM),
        ('{"name": "DB_PASSWORD", "value": "§"}', "hunter2"),
        ("- name: DB_PASSWORD\n  value: §", "hunter2"),
        ("gh auth login --with-token <<< §", "hunter2"),
        ("${API_TOKEN:-§}", RANDOM),
        ("the server refused token: § (401)", RANDOM),
        ("Authorization: §", RANDOM),
        ('{"auth": "§"}', RANDOM),
        ("http --auth § api.test", "dev:pw"),
        ("https://§@git.test/app", RANDOM),
        ("https://maps.test/?key=§&q=x", RANDOM),
        ("https://files.test/a?X-Amz-Signature=§", RANDOM),
        ("https://hooks.slack.com/services/T1/B2/§", RANDOM),
    ],
)
def test_the_whole_of_an_awkward_value_goes(text, secret):
    assert redact(text.replace("§", secret)) == text.replace("§", REDACTED)


@pytest.mark.parametrize("text", HARMLESS)
def test_messages_help_references_and_code_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "body"),
    [
        (f"cat > key <<EOF\n{BEGIN}\n§\n{END}\nEOF", BODY),
        (f"{BEGIN}\r\n§\r\n{END}", BODY.replace("\n", "\r\n")),
        (f"{BEGIN}\n§\n{END}", f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\n{BODY}"),
        (f"{BEGIN} § {END}", BODY.replace("\n", " ")),
        (f"-{BEGIN}\n-§\n-{END}", BODY.replace("\n", "\n-")),
        (json.dumps({"pem": f"{BEGIN}\n"})[:-2] + rf'§\n{END}"}}', BODY.replace("\n", r"\n")),
        (f'"{BEGIN}" +\n"§" +\n"§" +\n"{END}"', LINE),
        (f"{BEGIN}\n§", BODY),
        (f"{BEGIN}\n§\nerror: cut short", f"{LINE}\n{LINE}"),
        (f"first line\n§\n{END}\nlast line", BODY),
    ],
    ids=range(10),
)
def test_a_private_key_goes_even_when_cut_off(text, body):
    assert redact(text.replace("§", body)) == text.replace("§", REDACTED)


@pytest.mark.parametrize(
    "piece",
    ["token=", "--token a\\ ", 'curl "curl -u a:b" ', "://a:", f"{BEGIN}\n", "eyJabcdefgh", "\\"],
)
def test_a_long_repetitive_line_does_not_hang(piece):
    assert redact(piece * 10_000 + "\nTOKEN=hunter2").endswith(f"\nTOKEN={REDACTED}")


@given(st.lists(st.sampled_from(COMMANDS + OTHER_TEXTS + HARMLESS), max_size=6))
def test_redacting_twice_changes_nothing_more(lines):
    once = redact("\n".join(lines).replace("§", RANDOM))
    assert RANDOM not in once
    assert redact(once) == once


@given(st.text(), st.sampled_from(KEYS), st.text())
def test_no_surrounding_text_hides_a_key(before, key, after):
    assert key not in redact(f"{before} {key} {after}")
