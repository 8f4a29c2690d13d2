"""`read_settings`."""

import datetime as dt
import enum
import inspect
import json
import traceback
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

import attrs
import msgspec
import pydantic
import pydantic_settings
import pytest
from hypothesis import given, strategies as st

from shapeshift import (
    Constraint,
    DecoderError,
    Member,
    SerializationError,
    Surrogate,
    Tagged,
    read_settings,
    write_file,
)
from shapeshift.yaml import TaggedValue


class Level(enum.Enum):
    DEBUG = "debug"
    INFO = "info"


@dataclass
class Database:
    host: Annotated[str, Member(aliases=["server"])] = "localhost"
    pool_size: Annotated[int, Constraint(ge=1)] = 5
    timeout: dt.timedelta = dt.timedelta(seconds=30)
    password: pydantic.SecretStr | None = None


@dataclass
class Disk:
    folder: Path
    is_synced: bool = False


@dataclass
class Bucket:
    name: str
    region: str = "north"


@dataclass
class Settings:
    country: str = "SE"
    level: Level = Level.INFO
    database: Database = field(default_factory=lambda: Database("main", password=pydantic.SecretStr("kept")))
    replica: Database | None = None
    limits: dict[str, int] = field(default_factory=lambda: {"Uploads": 1})
    hosts: list[str] = field(default_factory=list)
    store: Annotated[Disk | Bucket, Tagged("kind")] = field(default_factory=lambda: Bucket("first", "south"))
    extra: Any = None


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(**texts):
    names = [name.replace("_", ".") for name in texts]
    for name, text in zip(names, texts.values(), strict=True):
        Path(name).write_text(text, "utf-8")
    return names


def from_variables(declared, *names, **variables):
    return read_settings(declared, *names, env_prefix="APP_", env={f"APP_{n}": text for n, text in variables.items()})


def faults(call, *arguments, **keywords):
    with pytest.raises(SerializationError) as raised:
        call(*arguments, **keywords)
    return list(map(str, raised.value.errors))


def test_each_source_wins_over_those_before_it():
    declared = TypedDict("Each", dict.fromkeys("abcdef", int))
    names = files(one_yaml="{a: 1, b: 1}", two_toml="b = 2\nc = 2", _env="APP_D=4\nAPP_E=4")
    Path("secrets/..data").mkdir(parents=True)
    for name, text in {"APP_C": "3\n", "app_d": "3", ".APP_A": "9"}.items():
        Path("secrets", name).write_text(text)
    Path("secrets/other").write_bytes(b"\xff")
    sources = {"secrets_dir": "secrets", "dotenv": ".env", "env": {"APP_E": "5", "APP_F": "5"}, "overrides": {"f": 6}}
    found = read_settings(declared, *names[:2], env_prefix="APP_", **sources)
    assert found == dict(zip("abcdef", range(1, 7), strict=True))


def test_classes_merge_by_member_and_dicts_by_key_over_their_defaults():
    names = files(
        a_yaml="country: NO\ndatabase: {poolSize: 2, server: a}\nhosts: [a, b]\nlimits: {x: 1}\nextra: {a: {b: 1}}",
        b_json='{"database": {"host": "b"}, "hosts": ["c"], "limits": {"y": 2}, "extra": {"a": {"c": 2}}}',
    )
    variables = {"app_Database__TIMEOUT": "5", "APP_LIMITS__UPLOADS": "7", "APP_LIMITS__NEW": "8"}
    found = read_settings(Settings, *names, env_prefix="APP_", env=variables, naming="camel")
    assert found.database == Database("b", 2, dt.timedelta(seconds=5), pydantic.SecretStr("kept"))
    assert (found.country, found.hosts, found.extra) == ("NO", ["c"], {"a": {"b": 1, "c": 2}})
    assert found.limits == {"Uploads": 7, "x": 1, "y": 2, "new": 8}


def test_a_map_whose_tag_changes_replaces():
    assert from_variables(Settings, STORE__NAME="b").store == Bucket("b", "south")
    names = files(a_yaml="store: {kind: Disk, folder: /a, is_synced: yes}", b_yaml="store: {kind: Bucket, name: n}")
    assert from_variables(Settings, names[0], STORE__FOLDER="/b").store == Disk(Path("/b"), True)
    assert read_settings(Settings, *names).store == Bucket("n")
    assert from_variables(Settings, STORE__KIND="Disk", STORE__FOLDER="/c").store == Disk(Path("/c"))


def test_null_replaces_and_an_empty_file_or_section_gives_nothing():
    names = files(a_yaml="replica: {host: r}\ndatabase: {host: a}", b_yaml="# none\n", c_yaml="replica:\ndatabase:\n")
    found = read_settings(Settings, *names)
    assert (found.replica, found.database.host) == (None, "a")
    assert from_variables(Settings, *names, REPLICA__POOL_SIZE="3").replica == Database(pool_size=3)


def test_variables_are_coerced_and_files_are_not():
    found = from_variables(Settings, HOSTS='["a"]', DATABASE='{"pool_size": "2", "host": "a"}', DATABASE__HOST="b")
    assert (found.hosts, found.database.pool_size, found.database.host) == (["a"], 2, "b")
    assert from_variables(Settings, REPLICA="", EXTRA="1", COUNTRY="null") == Settings("null", extra="1")
    names = files(a_json='{"limits": {"a": "1"}}')
    assert faults(from_variables, Settings, *names, HOSTS="a,b") == [
        "$.hosts: expected JSON, such as [1, 2] (from the variable APP_HOSTS)",
        "a.json:1:18: $.limits.a: expected int, found a string",
    ]


def test_the_environment_is_read_only_with_a_prefix(monkeypatch):
    monkeypatch.setenv("COUNTRY", "FI")
    assert (read_settings(Settings).country, read_settings(Settings, env_prefix="").country) == ("SE", "FI")
    for source in ("dotenv", "secrets_dir"):
        with pytest.raises(TypeError, match="env_prefix"):
            read_settings(Settings, **{source: "."})


@pytest.mark.parametrize(
    "slip", ["DATABASE_HOST", "DATABASE__HOTS", "DATABSE__HOST", "DATABASE__HOSTS", "DATABASE__HOSZ"]
)
def test_a_variable_that_is_nearly_a_members_is_an_error(slip):
    assert faults(from_variables, Settings, **{slip: "a"}) == [
        f"$: APP_{slip} sets nothing; did you mean APP_DATABASE__HOST?"
    ]
    assert read_settings(Settings, env_prefix="", env={slip: "a"}) == Settings()


def test_other_variables_are_passed_over_and_two_spellings_must_agree():
    assert from_variables(Settings, SERVICE_HOST="a", REPLICA__ZONE="b", COUNTRY__X="c") == Settings()
    assert from_variables(Settings, COUNTRY="a", country="a").country == "a"
    assert "APP_COUNTRY and APP_country disagree" in faults(from_variables, Settings, COUNTRY="a", country="b")[0]


def test_a_dotenv_file_is_not_interpolated_and_a_bad_line_has_its_number():
    Path(".env").write_bytes(b'\xef\xbb\xbfexport APP_COUNTRY="a${HOME}b"\r\n# note\r\nAPP_LEVEL\r\n')
    assert read_settings(Settings, env_prefix="APP_", env={}, dotenv=".env").country == "a${HOME}b"
    Path(".env").write_text("APP_COUNTRY=a\n\n\nAPP_HOSTS hunter2\n\nAPP_DATABASE__POOL_SIZE=0\n")
    assert faults(read_settings, Settings, env_prefix="APP_", env={}, dotenv=".env") == [
        ".env:4: $: this line is not NAME=value",
        ".env:6: $.database.pool_size: the value must be at least 1 (from the variable APP_DATABASE__POOL_SIZE)",
    ]


def test_what_is_missing_is_an_error_unless_that_is_allowed():
    names = files(a_toml='[tool.shop]\ncountry = "DK"', b_yaml="tool: {other: 1}")
    for sources in ({"dotenv": "none"}, {"secrets_dir": "none"}):
        with pytest.raises(FileNotFoundError):
            read_settings(Settings, env_prefix="APP_", **sources)
        assert read_settings(Settings, env_prefix="APP_", env={}, missing_ok=True, **sources) == Settings()
    with pytest.raises(FileNotFoundError):
        read_settings(Settings, "none.yaml")
    assert faults(read_settings, Settings, *names, path="$.tool.shop")[0].startswith("b.yaml")
    assert read_settings(Settings, *names, "none.yaml", path="$.tool.shop", missing_ok=True).country == "DK"
    with pytest.raises(DecoderError, match=r"c\.json:1"):
        read_settings(Settings, *files(c_json="{,"), missing_ok=True)


def test_all_faults_are_reported_each_with_its_source():
    @dataclass
    class Service:
        bucket: Bucket
        databases: list[Database]
        port: int = 80

    names = files(
        a_json='{\n"databases": [{"hots": "a"}]}',
        b_toml='prot = 1\n\n[[databases]]\npool_size = 1\n[[databases]]\nhost = """\n"""\npool_size = 0',
    )
    assert faults(from_variables, Service, *names, PORT="x") == [
        'b.toml:1: $.prot: unknown member; did you mean "port"?',
        'a.json:2:16: $.databases[0].hots: unknown member; did you mean "host"?',
        '$.bucket: missing required member "name" of Bucket; the variable APP_BUCKET__NAME would set it',
        "b.toml:8: $.databases[1].pool_size: the value must be at least 1",
        "$.port: expected int, found a string (from the variable APP_PORT)",
    ]


def test_no_message_repeats_a_value():
    def refuse(value):
        raise ValueError(f"{value!r} is wrong, as {value.upper()} is")

    class Rights(enum.Flag):
        READ = 1

    class Model(pydantic.BaseModel):
        checked: Annotated[str, pydantic.AfterValidator(refuse)]
        mode: Literal["a"]

    @dataclass
    class Many:
        level: Level
        count: Literal[1, 2]
        either: Level | Literal[5]
        rights: Rights
        store: Annotated[Disk | Bucket, Tagged("kind")]
        model: Model
        tagged: str

    hidden = dict.fromkeys(("LEVEL", "EITHER", "STORE__KIND", "MODEL__CHECKED", "MODEL__MODE"), "hunter2")
    variables = {f"APP_{name}": text for name, text in (hidden | {"COUNT": "7777", "RIGHTS": '["hunter2"]'}).items()}
    with pytest.raises(SerializationError) as raised:
        read_settings(Many, *files(a_yaml="tagged: !" + "hunter" + "2"), env_prefix="APP_", env=variables, enums="name")
    shown = "".join(traceback.format_exception(raised.value.with_traceback(None))).lower()
    assert len(raised.value.errors) == 8, shown
    assert "hunter" not in shown
    assert "7777" not in shown


def test_overrides_take_attributes_instances_and_objects():
    found = read_settings(
        Settings, overrides={"database": {"pool_size": 2}, "level": Level.DEBUG, "replica": Database()}
    )
    assert (found.database.host, found.database.pool_size, found.level, found.replica) == (
        "main",
        2,
        Level.DEBUG,
        Database(),
    )
    assert faults(read_settings, Settings, overrides={"country": 1}) == [
        "$.country: expected str, found a number (from overrides)"
    ]


def test_yaml_keeps_its_anchors_tags_and_options():
    @dataclass
    class Secret:
        name: str

    members = {"key": Secret, "mode": int, "any": Any, "a": Database, "price": Decimal}
    declared = TypedDict("Home", members)
    text = "x-base: &base {host: h}\nkey: !secret db\nmode: 0644\nany: [!Ref a, no]\na: *base\nprice: 1.10"
    converter = Surrogate(Secret, TaggedValue, lambda s: TaggedValue("!secret", s.name), lambda t: Secret(t.value))
    found = read_settings(declared, *files(a_yaml=text), converters=[converter], version="1.1")
    assert repr(list(found.values())) == repr(
        [Secret("db"), 420, [TaggedValue("!Ref", "a"), False], Database("h"), Decimal("1.10")]
    )
    assert "version=" in faults(read_settings, declared, "a.yaml", converters=[converter])[0]
    with pytest.raises(TypeError, match="verison"):
        read_settings(declared, "a.yaml", verison="1.1")


def test_classes_of_other_kinds():
    class Point(NamedTuple):
        x: int = 1
        y: int = 2

    @attrs.define
    class Outer:
        point: Point
        struct: msgspec.defstruct("Inner", [("max_size", int), ("at", dt.date, None)], rename="camel")
        spread: Annotated[Bucket, Member(flatten=True)]

    names = files(a_toml='name = "n"\npoint = [5]\n[struct]\nmaxSize = 1\nat = 2024-03-01')
    found = from_variables(Outer, *names, POINT__Y="6", STRUCT__MAX_SIZE="2", SPREAD__REGION="r")
    assert (found.point, found.struct.max_size, found.struct.at.day, found.spread) == ((5, 6), 2, 1, Bucket("n", "r"))


class Pool(pydantic.BaseModel):
    size: int = 1
    name: str = "pool"
    token: pydantic.SecretStr | None = None


class Theirs(pydantic_settings.BaseSettings):
    model_config = pydantic_settings.SettingsConfigDict(
        env_prefix="APP_", env_nested_delimiter="__", nested_model_default_partial_update=True
    )
    title: str = "shop"
    debug: bool = False
    ratio: float = 0.5
    level: Level = Level.INFO
    wait: dt.timedelta = dt.timedelta(0)
    ports: list[int] = []
    labels: dict[str, str] = {}
    pool: Pool = Pool(name="first")

    @classmethod
    def settings_customise_sources(
        cls, settings_cls, init_settings, env_settings, dotenv_settings, file_secret_settings
    ):
        in_files = pydantic_settings.TomlConfigSettingsSource(settings_cls, "b.toml")
        first = pydantic_settings.YamlConfigSettingsSource(settings_cls, "a.yaml")
        return init_settings, env_settings, dotenv_settings, file_secret_settings, in_files, first


WORDS = st.text("ab1 #'-", min_size=1, max_size=5).map(lambda text: f"w{text}w")
PARTS = {"title": WORDS, "debug": st.booleans(), "ratio": st.sampled_from([1.5, 2.0]), "level": st.just("debug")}
PARTS |= {"wait": st.just("PT5S"), "ports": st.lists(st.integers(0, 9), max_size=2)}
PARTS["labels"] = st.dictionaries(st.sampled_from("xyz"), WORDS)
PARTS["pool"] = st.fixed_dictionaries({}, optional={"size": st.integers(0, 9), "name": WORDS, "token": WORDS})
SOURCE = st.fixed_dictionaries({}, optional=PARTS)


def as_variables(source, nests):
    found = {}
    for name, value in source.items():
        parts = (
            {f"{name}__{key}": item for key, item in value.items()} if nests and type(value) is dict else {name: value}
        )
        found |= {f"APP_{key.upper()}": item if type(item) is str else json.dumps(item) for key, item in parts.items()}
    return found


def test_pydantic_settings_gives_the_same(monkeypatch):
    @given(st.lists(SOURCE, min_size=6, max_size=6), st.booleans())
    def check(sources, nests):
        write_file("a.yaml", sources[0])
        write_file("b.toml", sources[1])
        Path("secrets").mkdir(exist_ok=True)
        for file in Path("secrets").iterdir():
            file.unlink()
        for name, text in as_variables(sources[2], False).items():
            Path("secrets", name.lower()).write_text(f"{text}\n")
        Path(".env").write_text(
            "".join(f"{n}={json.dumps(text)}\n" for n, text in as_variables(sources[3], nests).items())
        )
        with monkeypatch.context() as patch:
            for name, text in as_variables(sources[4], not nests).items():
                patch.setenv(name, text)
            expected = Theirs(_env_file=".env", _secrets_dir="secrets", **sources[5])
            others = {"dotenv": ".env", "secrets_dir": "secrets", "overrides": sources[5]}
            assert dict(read_settings(Theirs, "a.yaml", "b.toml", env_prefix="APP_", **others)) == dict(expected)

    check()


def test_a_base_settings_is_built_without_its_own_sources(monkeypatch):
    monkeypatch.setenv("APP_TITLE", "theirs")
    assert read_settings(Theirs, *files(a_yaml="debug: yes")).model_dump(exclude_defaults=True) == {"debug": True}


def test_bytes_are_what_their_class_reads_from_text():
    class Keys(pydantic.BaseModel):
        key: pydantic.SecretBytes
        raw: bytes = b""

    Path("secrets").mkdir()
    Path("secrets/APP_RAW").write_bytes(b"\xff\n")
    found = read_settings(Keys, env_prefix="APP_", env={"APP_KEY": "hunter22"}, secrets_dir="secrets")
    assert (found.key.get_secret_value(), found.raw) == (b"hunter22", b"\xff\n")
    assert from_variables(dict[str, bytes], A="dGVh") == {"a": b"tea"}


def test_every_kind_of_default_keeps_its_parts():
    class Base(pydantic.BaseModel):
        host: str = "base"
        port: int = 1
        token: pydantic.Base64Str = ""

    class Live(Base):
        host: str = "live"

    @dataclass
    class Outer:
        model: Base = field(default_factory=lambda: Live(token="WVdKag=="))
        spread: Annotated[Bucket, Member(flatten=True)] = field(default_factory=lambda: Bucket("kept"))

    found = from_variables(Outer, MODEL__PORT="2", SPREAD__REGION="r")
    assert found == Outer(Base(host="live", port=2, token="WVdKag=="), Bucket("kept", "r"))


def test_a_base_settings_within_another_reads_nothing_of_its_own(monkeypatch):
    class Inner(pydantic_settings.BaseSettings):
        user: str = "none"
        port: int = 1

    class Outer(pydantic_settings.BaseSettings):
        inner: Inner = pydantic.Field(default_factory=Inner)
        deep: int = pydantic.Field(0, validation_alias=pydantic.AliasPath("a", "b"))

    monkeypatch.setenv("USER", "theirs")
    assert from_variables(Outer).inner.user == from_variables(Outer, INNER__PORT="2").inner.user == "none"
    assert from_variables(Outer, DEEP="3").deep == 3
    assert read_settings(Outer, *files(a_yaml="a: {b: 2}"), unknown="skip").deep == 2


def test_a_part_of_a_value_is_not_repeated_either():
    @dataclass
    class Address:
        url: str

        def __post_init__(self):
            int(self.url.split(":")[2][:7])

    (message,) = faults(from_variables, Address, URL="db://user:hunter2@host")
    assert "raised ValueError: invalid literal" in message
    assert "hunt" not in message
    assert "environ" not in str(inspect.signature(read_settings))


def test_keys_that_are_choices_and_elements_of_lists():
    assert from_variables(dict[Literal["EU", "us"], int], eu="1", US="2") == {"EU": 1, "us": 2}
    assert "given whole" in faults(from_variables, Settings, HOSTS__0="a")[0]
