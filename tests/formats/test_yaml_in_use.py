"""Tags, versions, and files in the styles of the programs that people write YAML for."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

import pytest
import ruamel.yaml
import yaml as pyyaml
from hypothesis import given, strategies as st

from shapeshift import DecoderError, SerializationError, Surrogate, Value, json, yaml
from shapeshift.yaml import TaggedValue, YamlSerializer

OLD, NEW = YamlSerializer(version="1.1"), YamlSerializer(version="1.2")
CLOUD_FORMATION = """
AWSTemplateFormatVersion: 2010-09-09
Conditions:
  IsLive: !Equals [!Ref Stage, live]
Resources:
  Store:
    Properties:
      Name: !Sub "${AWS::StackName}-store"
      Zone: !Select [0, !GetAZs ""]
      Start: !Base64
        Fn::Sub: |
          #!/bin/sh
          echo ${Stage}
"""
GITLAB = """
.setup: &setup {script: [make deps]}
.rules: &rules {when: manual}
test:
  <<: [*setup, *rules]
  after_script:
    - !reference [.setup, script]
"""
HOME_ASSISTANT = """
http:
  api_password: !secret http_password
automation: !include_dir_merge_list automations/
switch: {initial: off, at: 22:30}
"""
ANSIBLE = """
- hosts: all
  become: yes
  vars:
    token: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      6162636465
    raw: !unsafe '{{ not expanded }}'
  tasks:
    - file: {path: /srv, mode: 0755}
"""
KUBERNETES = """
apiVersion: v1
spec:
  volumes:
    - secret: {defaultMode: 0400}
  containers:
    - env: [{name: ZIP, value: "01289"}]
      resources: {limits: {cpu: 0.5, memory: 64Mi}}
"""


class Loader(pyyaml.CSafeLoader):
    """PyYAML, told to keep any tag, and to leave dates as text."""


def _tagged(loader, suffix, node):
    if isinstance(node, pyyaml.ScalarNode):
        return TaggedValue(node.tag, node.value)
    construct = loader.construct_mapping if isinstance(node, pyyaml.MappingNode) else loader.construct_sequence
    return TaggedValue(node.tag, construct(node, deep=True))


Loader.add_multi_constructor("!", _tagged)
Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


@pytest.mark.parametrize(
    ("text", "s"),
    [(CLOUD_FORMATION, yaml), (GITLAB, yaml), (HOME_ASSISTANT, OLD), (ANSIBLE, OLD), (KUBERNETES, OLD)],
    ids=["CloudFormation", "GitLab", "Home Assistant", "Ansible", "Kubernetes"],
)
def test_files_read_as_in_pyyaml_and_write_back(text, s):
    value = s.deserialize(text)
    assert value == pyyaml.load(text, Loader)
    for written in (s.serialize(value), s.serialize(s.deserialize(text, Value))):
        assert yaml.deserialize(written) == pyyaml.load(written, Loader) == value


TAGS = st.sampled_from(
    ["!a", "!a/b:c", "tag:example.org,2024:x", "tag:yaml.org,2002:python/name:os.system", "!\u00e9 !"]
)
TEXTS = st.sampled_from(["", "1", "no", "null", "a b", "a\nb\n", "!x", " a"])
TAGGED = st.recursive(
    TEXTS | st.builds(TaggedValue, TAGS, TEXTS),
    lambda inner: (
        (held := st.lists(inner) | st.dictionaries(TEXTS | st.builds(TaggedValue, TAGS, TEXTS), inner))
        | st.builds(TaggedValue, TAGS, held)
    ),
    max_leaves=8,
)


@given(TAGGED)
def test_any_tagged_value_reads_back(value):
    assert yaml.deserialize(yaml.serialize(value)) == value


@dataclass
class Ref:
    name: str


def test_a_tag_is_skipped_declared_or_turned_into_a_class():
    assert YamlSerializer(unknown="skip").deserialize("name: a\nb: !X [!Y c]", Ref) == Ref("a")
    assert yaml.deserialize("[&x !Ref 1, 1, *x]", list[TaggedValue | int]) == [
        TaggedValue("!Ref", "1"),
        1,
        TaggedValue("!Ref", "1"),
    ]
    s = YamlSerializer(
        converters=[Surrogate(Ref, TaggedValue, lambda r: TaggedValue("!Ref", r.name), lambda t: Ref(t.value))]
    )
    assert s.serialize([Ref("a"), "a"], list[Ref | str]) == b"- !Ref a\n- a\n"
    assert s.deserialize("[!Ref a, a]", list[str | Ref]) == [Ref("a"), "a"]


@pytest.mark.parametrize("declared", [str, int, bytes, list[str], dict, Ref, dt.date, str | None])
@pytest.mark.parametrize("text", ["a: !X 1", "a: !X [b]", "a: !X {name: b}"])
def test_under_another_type_a_tag_is_an_error(declared, text):
    with pytest.raises(SerializationError, match=r"^\$\.a: expected .*, found a value with a tag"):
        yaml.deserialize(text, dict[str, declared])


@pytest.mark.parametrize("parts", [("!a", 1), ("!a", TaggedValue("!b", "")), ("", "a"), ("tag:yaml.org,2002:int", "1")])
def test_a_tagged_value_that_would_not_read_back_is_refused(parts):
    with pytest.raises(SerializationError, match="TaggedValue"):
        yaml.serialize(TaggedValue(*parts))


def test_another_format_refuses_a_tag_with_its_path():
    for declared in (Any, Value):
        with pytest.raises(TypeError, match=r"^\$\.a: TaggedValue is a value that only yaml has"):
            json.serialize(yaml.deserialize("a: !X b", declared))


def outcome(read, text):
    try:
        return repr(read(text))
    except (ValueError, ruamel.yaml.YAMLError, pyyaml.YAMLError):
        return None


@given(
    st.from_regex(r"[-+]?[0189][0178_]{0,3}(:[0-5]9|\.5(e\+2)?)?|0[xb]1[01]|0o17|1e3|yes|No|ON|y|true", fullmatch=True)
)
def test_each_version_reads_a_scalar_as_its_own_readers_do(text):
    assert outcome(OLD.deserialize, text) == outcome(pyyaml.safe_load, text)
    # ruamel takes more for a number than the core schema does.
    if "_" not in text and "0b" not in text:
        assert outcome(NEW.deserialize, text) == outcome(ruamel.yaml.YAML(typ="safe", pure=True).load, text)


def test_with_no_version_a_leading_zero_is_an_error_where_the_two_differ():
    for text in ("01289", "0644"):
        for declared in (Any, Value, int | str):
            with pytest.raises(SerializationError, match="version="):
                yaml.deserialize(text, declared)
        assert yaml.deserialize(text, str) == text
    assert yaml.deserialize("[007, 01289]", list[int]) == [7, 1289]


def test_a_directive_settles_numbers_for_its_document_and_wins():
    text = "%YAML 1.1\n---\n[010, no]\n...\n%YAML 1.2\n---\n[010, no]\n"
    assert list(YamlSerializer().iter_documents(text)) == list(NEW.iter_documents(text)) == [[8, "no"], [10, "no"]]
    assert list(OLD.iter_documents(text + "---\n[010, no]")) == [[8, False], [10, "no"], [8, False]]


def test_indent():
    assert YamlSerializer(indent=4).serialize({"a": {"b": 1}}) == b"a:\n    b: 1\n"
    for options in ({"indent": 1}, {"indent": True}, {"version": 1.1}):
        with pytest.raises(ValueError, match="must be"):
            YamlSerializer(**options)


def test_merges_timestamps_and_escapes_as_people_have_them():
    found = yaml.deserialize("a: &a {x: 1, y: 1}\nb: &b {x: 2}\nc: {<<: *a, <<: *b}\nd: {<<: [*a, *b]}")
    assert (found["c"], found["d"]) == ({"x": 2, "y": 1}, {"x": 1, "y": 1})
    for text in ("2001-12-14T21:59:43-5", "2001-1-2t3:04:05.1+01:30"):
        assert yaml.deserialize(text, dt.datetime).isoformat() == pyyaml.safe_load(text).isoformat()
    with pytest.raises(DecoderError, match="surrogate pairs"):
        yaml.deserialize('"\\ud83d\\ude00"')
