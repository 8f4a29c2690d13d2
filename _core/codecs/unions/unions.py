"""Unions: bare where the value itself shows its case, and tagged where it does not."""

from __future__ import annotations

from shapeshift._core import errors, messages, tokens
from shapeshift._core.call import call_state, probes
from shapeshift._core.codecs.unions import rivals, subclasses, tag_routes
from shapeshift._core.codecs.unions.cases import rank
from shapeshift._core.primitives import identities
from shapeshift._core.wire import navigation, reserved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    from shapeshift._core.codecs.unions.cases import Case
    from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding

    class CaseFinder(subclasses.VariantFinder, Protocol):
        """Works out which cases of one union might write a class."""

        spare: probes.Probes

        def candidates(self, cls: type) -> tuple[Case, ...]: ...
        def variant_in(self, cache: dict[type, Any], case: Case, cls: type) -> subclasses.Variant: ...
        def tags_itself(self, case: Case, tag: object) -> bool: ...


_UNTAGGED, _UNSURE = tag_routes.UNTAGGED, tag_routes.UNSURE
_MOST_RANKINGS = 256
_LONGEST_REASON = 200
_MOST_REASONS = 8


class _Failure:
    """Why no case fitted at one place, and whether a lenient reading might have."""

    def __init__(self, reason: str, refused_lenient: bool) -> None:
        self.reason = reason
        self.refused_lenient = refused_lenient


def _summary(error: errors.SerializationError) -> str:
    text = str(error.errors[0]).removeprefix("$").removeprefix(": ")
    return text if len(text) <= _LONGEST_REASON else text[:_LONGEST_REASON] + "..."


def _list_reasons(reasons: dict[Case, str]) -> str:
    listed = [f"{case.label}: {reason}" for case, reason in reasons.items()]
    more = len(listed) - _MOST_REASONS
    return "; ".join(listed if more <= 0 else [*listed[:_MOST_REASONS], f"and {more} other cases"])


def _no_case(label: str, reasons: dict[Case, str]) -> errors.SerializationError:
    return errors.SerializationError(f"the value fits no case of {label} [{_list_reasons(reasons)}]", code="union")


def _constant(answer: Any) -> Any:
    return lambda _: answer


def stands_for(found: Any, value: Any) -> bool:
    """Whether what another case has read equals a value and is of its type, as a member of a str enum is a str."""
    if type(found) is not type(value):
        is_kind = type(value) in (str, int, float) and isinstance(found, type(value)) and type(found) is not bool
        return is_kind and found == value
    if type(value) is list or type(value) is tuple:
        return len(found) == len(value) and all(map(stands_for, found, value))
    if type(value) is dict:
        return len(found) == len(value) and all(map(stands_for, found.items(), value.items()))
    return value is None or (type(value) in (str, int, bool, bytes, float) and repr(found) == repr(value))


def _other_token(decoder: Any, token: Any, by_token: tuple[Any, ...]) -> Any:
    """For a token that no case takes: another that the value may be read as and that some case does take, if any."""
    for other in range(len(by_token)):
        if by_token[other] and decoder.may_read_as(other):
            return other
    return token


class CasesCodec(subclasses.TaggingCodec):
    """The choice of a case to write a value with."""

    finder: CaseFinder

    def __init__(self, label: str, finder: CaseFinder) -> None:
        super().__init__(label, finder)
        self.candidates: dict[type, tuple[Case, ...]] = {}
        self.spare = finder.spare
        # The declared classes whose instances need no deciding, each with its variant. It is filled before any use.
        self.by_declared = identities.IdentityTable()

    def settle_class(self, cls: type, variant: subclasses.Variant) -> None:
        """Notes that one variant writes every instance of a declared class."""
        if not self.by_declared.number_of(cls):
            self.by_declared.add(cls, variant)

    def cases_for(self, value: Any) -> tuple[Case, ...]:
        """The cases that might write a value, the best first."""
        order = self.candidates.get(type(value))
        if order is None:
            order = self.finder.remember(self.candidates, type(value), self.finder.candidates)
        if not order:
            raise messages.wrong_type(self.label, value)
        return order

    def decide(self, encoder: encoding.Encoder, value: Any) -> tuple[Any, bool]:
        """The case of a value, and whether it needs a tag."""
        return self.rehearse(encoder, value, self.cases_for(value))[0], True

    def write_by_decision(self, encoder: encoding.Encoder, value: Any) -> int:
        """Decides once for each value, however often the unions around it rehearse. The outermost forgets it all."""
        root = call_state.of(encoder).root()
        is_outermost = root.decisions is None
        if is_outermost:
            root.decisions = {}
        try:
            outcome: tuple[Any, ...] = root.decisions.get((self, id(value)))
            if outcome is None:
                # The note holds the value, to keep its id from being reused.
                try:
                    case, tagged = self.decide(encoder, value)
                    outcome = root.decisions[self, id(value)] = (case, tagged, value)
                except errors.SerializationError as error:
                    root.decisions[self, id(value)] = (error.copy(), False, value)
                    raise
            if isinstance(outcome[0], errors.SerializationError):
                raise outcome[0].copy()
            return self.write_case(encoder, value, outcome[0], outcome[1])
        finally:
            if is_outermost:
                root.decisions = None

    def write_case(self, encoder: encoding.Encoder, value: Any, case: Case, tagged: bool) -> int:
        """Writes a value as `decide` has said."""
        raise NotImplementedError

    def rehearse(self, encoder: encoding.Encoder, value: Any, order: tuple[Case, ...]) -> tuple[Case, bytes]:
        """The first case that writes a value unchanged, or else the first that writes it at all, with its bytes."""
        chosen = None
        reasons: dict[Any, Any] = {}
        for case in order:
            variant: subclasses.Variant = case.variant
            try:
                data, is_converted = self.spare.write(encoder, variant.content, value)
            except errors.SerializationError as error:
                if len(order) == 1 or isinstance(error, errors.LimitError):
                    raise
                reasons[case] = _summary(error)
                continue
            if not is_converted:
                return case, data
            chosen = chosen or (case, data)
        if chosen is None:
            raise _no_case(self.label, reasons)
        return chosen


class UnionCodec(CasesCodec):
    """A union with no declared tag.

    Cases that tie are tried in turn. Each outcome is noted by position, so an enclosing union's next attempt
    does not repeat the search, and nested unions cost no more than their depth times their size.
    """

    def __init__(self, label: str, finder: CaseFinder, cases: Sequence[Case], rehearses: bool) -> None:
        super().__init__(label, finder)
        self.cases, self.parts = tuple(cases), tuple([case.variant.content for case in cases])
        # Whether a value that might need a tag can be tried without one.
        self.rehearses = rehearses
        self.bare_by_class: dict[type, codec.Codec] = {}
        self.rivals_by_class: dict[type, rivals.Rivals | None] = {}
        # The same, as a chain.
        self.known_rivals: rivals.Rivals | None = None
        self.variants_in: dict[Case, dict[type, subclasses.Variant]] = {}
        self.own_tags: set[tuple[Case, str]] = set()
        self.rankings: dict[Any, tuple[Case, ...]] = {}

    def complete(self, by_token: Sequence[tuple[Case, ...]], decisive: dict[str, Any], reads_tags: bool) -> None:
        """Gives the cases for each token. `decisive` has the Literal members whose value alone settles the case."""
        cases = self.cases
        self.by_token = tuple(by_token)
        self.decisive = decisive
        self.reads_tags = reads_tags
        self.surveys = reads_tags or len(self.by_token[tokens.Token.START_MAP]) > 1
        self.sole_by_token = tuple(
            [
                order[0].variant if len(order) == 1 and not (self.surveys and token == tokens.Token.START_MAP) else None
                for token, order in enumerate(self.by_token)
            ]
        )
        outlines = [case.outline for case in cases if case.outline]
        tag_names = [case.own_tags[0] for case in cases if case.own_tags]
        self.known_names = frozenset([name for outline in outlines for name in outline.members] + tag_names)
        self.literal_names = frozenset(
            [name for outline in outlines for name, member in outline.members.items() if member in outline.literals]
            + tag_names
        )

    # Reading

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.check_stack()
        value = _UNSURE if self.routes is None else self.routes.read(decoder)
        if value is not _UNSURE and value is not _UNTAGGED:
            return value
        token = decoder.next_token()
        variant = self.sole_by_token[token]
        if variant is not None:
            return variant.content.read(decoder)
        return self.read_in_doubt(decoder, token)

    def read_in_doubt(self, decoder: decoding.Decoder, token: Any) -> Any:
        """A value whose case neither a route nor its first token has settled."""
        # A map comes later, because it may have a tag even where no case is a map.
        if not self.by_token[token] and token != tokens.Token.START_MAP:
            token = _other_token(decoder, token, self.by_token)
        survey = None
        if token == tokens.Token.START_MAP and self.surveys:
            order, tag, wrapped, survey = self._survey(decoder)
            if tag is not None:
                return self.variant_named(tag).read(decoder, wrapped)
        else:
            order = self.by_token[token]
        if not order and token == tokens.Token.START_MAP and decoder.may_read_as(tokens.Token.START_VECTOR):
            order = self.by_token[tokens.Token.START_VECTOR]
        if len(order) == 1 and survey is None:
            variant = order[0].variant
            return variant.content.read(decoder)
        return self._try_strictly_first(decoder, order, survey)

    def _survey(self, decoder: decoding.Decoder) -> tuple[Any, Any, bool, Any]:
        """For the map that is next: the cases to try, its tag, whether it is a wrapper, and what was seen."""
        start = decoder.mark()
        decoder.try_read_start_map()
        names: list[Any] = []
        literals: list[Any] = []
        others = False
        first = True
        while not decoder.try_read_end_map():
            name = decoder.pass_key()
            if name in self.known_names:
                names.append(name)
            elif self.reads_tags and (
                name == reserved.TYPE or (first and (name == reserved.WRAPPED_TYPE or name == reserved.WRAPPED_VALUE))
            ):
                decoder.rewind(start)
                tag, wrapped = navigation.find_tag(decoder, reserved.TYPE, True)
                return self.by_token[tokens.Token.START_MAP], tag, wrapped, None
            else:
                others = True
            first = False
            token = decoder.next_token()
            if name not in self.literal_names or token == tokens.Token.START_MAP or token == tokens.Token.START_VECTOR:
                navigation.pass_over(decoder)
                continue
            wire = decoder.read_any()
            literal = (type(wire), wire)
            if type(wire) is not str:
                try:
                    hash(wire)
                except TypeError:
                    # A format's own value, such as a tag around a map, is no literal.
                    literal = (type(wire), None)
            if name in self.decisive and literal in self.decisive[name]:
                decoder.rewind(start)
                return self.decisive[name][literal], None, False, None
            literals.append((name, literal))
        decoder.rewind(start)
        seen = (frozenset(names), tuple(literals), others)
        order = self.rankings.get(seen)
        if order is None:
            order = rank(self.by_token[tokens.Token.START_MAP], seen[0], dict(literals), others)
            if len(self.rankings) < _MOST_RANKINGS and len(repr(literals)) < _LONGEST_REASON:
                self.rankings[seen] = order
        return order, None, False, seen

    def _try_strictly_first(self, decoder: decoding.Decoder, order: tuple[Case, ...], survey: Any) -> Any:
        """A lenient spelling for one case may be what another writes, so it is taken only if no case fits without."""
        if decoder.strict or len(order) < 2:
            return self._try_in_turn(decoder, order, survey)
        declined = decoder.lenient_refusals
        decoder.strict = True
        try:
            return self._try_in_turn(decoder, order, survey)
        except errors.LimitError:
            raise
        except errors.SerializationError:
            if decoder.lenient_refusals == declined:
                raise
        finally:
            decoder.strict = False
        return self._try_in_turn(decoder, order, survey)

    def _try_in_turn(self, decoder: decoding.Decoder, order: tuple[Case, ...], survey: Any) -> Any:
        call = call_state.of(decoder)
        if call.outcomes is None:
            call.outcomes = {}
        outcomes: dict[Any, Any] = call.outcomes
        place = (self, decoder.strict, decoder.place())
        known = outcomes.get(place)
        if type(known) is _Failure:
            decoder.lenient_refusals += known.refused_lenient
            raise errors.SerializationError(known.reason, code="union")
        if type(known) is tuple:
            decoder.advance_to(known[1])
            return known[0]
        start = call_state.checkpoint(decoder)
        declined = decoder.lenient_refusals
        reasons: dict[Any, Any] = {}
        for case in order if known is None else (known,):
            variant: subclasses.Variant = case.variant
            try:
                value = variant.content.read(decoder)
            except errors.LimitError:
                raise
            except errors.SerializationError as error:
                if len(order) == 1:
                    # The fault is within the one case that fits, and its own path says the most.
                    if not error.reason.endswith("]"):
                        error.reason += f" [read as {case.label}; {_list_reasons(self._objections(order, survey))}]"
                    raise
                reasons[case] = _summary(error)
                cause = error
                call_state.roll_back(decoder, start)
            else:
                if call.is_probing:
                    # Nobody keeps these values, so it is safe to give one to several attempts.
                    outcomes[place] = (value, decoder.mark())
                elif reasons:
                    outcomes[place] = case
                return value
        failure = self._no_fit(decoder, reasons | self._objections(order, survey), survey)
        outcomes[place] = _Failure(failure.reason, decoder.lenient_refusals != declined)
        raise failure from (cause.__cause__ if reasons else None)

    def _objections(self, tried: tuple[Case, ...], survey: Any) -> dict[Case, str]:
        return {
            case: case.outline.objection(survey[0], dict(survey[1]))
            if case.outline and survey
            else "another kind of value"
            for case in self.cases
            if case not in tried
        }

    def _no_fit(self, decoder: decoding.Decoder, reasons: dict[Case, str], survey: Any) -> Any:
        if not self.by_token[decoder.next_token()] and survey is None:
            raise decoder.mismatch(self.label)
        for name, wire in survey[1] if survey is not None and len(reasons) > _MOST_REASONS else ():
            if name in self.decisive and not [
                case for case in reasons if case.outline and wire in case.outline.literals[name]
            ]:
                choices = messages.list_choices([repr(tag) for _, tag in self.decisive[name]], wire[1])
                found = messages.spell_choice(wire[1])
                return errors.SerializationError(f"expected one of {choices}, found {found}", [name], "tag")
        return _no_case(self.label, reasons)

    # Writing

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        encoder.check_stack()
        known = self.known_rivals
        while known is not None and known.cls is not type(value):
            known = known.next
        if known is not None and known.try_write(encoder, value):
            return 0
        number = self.by_declared.number_of(type(value))
        if number:
            variant: subclasses.Variant = self.by_declared.slots[number - 1]
            return variant.content.write(encoder, value)
        bare: codec.Codec | None = self.bare_by_class.get(type(value))
        if bare is not None:
            return bare.write(encoder, value)
        return self.write_by_decision(encoder, value)

    def write_case(self, encoder: encoding.Encoder, value: Any, case: Case, tagged: bool) -> int:
        variant: subclasses.Variant = case.variant
        if not tagged:
            return variant.content.write(encoder, value)
        if isinstance(variant.content, subclasses.SubclassCodec):
            variants = self.variants_in.setdefault(case, {})
            variant = variants.get(type(value)) or self.finder.variant_in(variants, case, type(value))
        return variant.write(encoder, value)

    def decide(self, encoder: encoding.Encoder, value: Any) -> tuple[Any, bool]:
        order = self.cases_for(value)
        if len(order) == 1 and not order[0].ambiguous:
            self.finder.remember(self.bare_by_class, type(value), _constant(order[0].variant.content))
        if len(order) == 1 and not (order[0].ambiguous and self.rehearses):
            return order[0], order[0].ambiguous
        if len(order) == 1 and type(value) not in self.rivals_by_class:
            found = self._rivals_of(encoder, type(value), order[0])
            self.finder.remember(self.rivals_by_class, type(value), _constant(found))
            self.known_rivals = rivals.chained(list(self.rivals_by_class.values()))
        case, data = self.rehearse(encoder, value, order)
        if not (case.ambiguous and self.rehearses):
            return case, case.ambiguous
        try:
            return case, not self.spare.read(encoder, data, self.reads_back, (case, value))
        except errors.WriteOnlyError:
            # An earlier case has taken all that it needs of the value.
            return case, True

    def _rivals_of(self, encoder: encoding.Encoder, cls: type, case: Any) -> Any:
        if case in self.by_token[tokens.Token.NUMBER][:1]:
            return rivals.of_number(cls, case.variant, self.spare, encoder)
        order = self.by_token[tokens.Token.STRING]
        if case not in order:
            return None
        earlier = [other.variant.content for other in order[: order.index(case)]]
        return rivals.of_text(cls, case.variant, earlier, encoder.has_natives)

    def reads_back(self, probe: decoding.Decoder, case: Case, value: Any) -> bool:
        """Whether a value that a case has written bare, which is next, would be read as itself."""
        call_state.of(probe).is_probing = probe.strict = True
        token = probe.next_token()
        order: tuple[Any, ...] = self.by_token[token]
        if token == tokens.Token.START_MAP and self.surveys:
            order, tag, wrapped, _ = self._survey(probe)
            if tag is not None:
                return not wrapped and self._tags_itself(case, tag)
        start = probe.mark()
        for earlier in order:
            if earlier is case:
                return True
            variant: subclasses.Variant = earlier.variant
            try:
                return stands_for(variant.content.read(probe), value)
            except errors.SerializationError:
                probe.rewind(start)
        return False

    def _tags_itself(self, case: Case, tag: Any) -> bool:
        if type(tag) is str and (case, tag) in self.own_tags:
            return True
        if not self.finder.tags_itself(case, tag):
            return False
        self.own_tags.add((case, tag))
        return True


class TaggedUnionCodec(CasesCodec):
    """A union whose every value has its tag: in a member, or if `member` is None, as [tag, value]."""

    def __init__(self, label: str, finder: CaseFinder, contents: Sequence[codec.Codec], member: str | None) -> None:
        super().__init__(label, finder)
        self.parts = tuple(contents)
        self.member = member

    def complete(self, variants: Sequence[subclasses.Variant]) -> None:
        """Gives the codec its cases."""
        self.variants = {(type(variant.tag), variant.tag): variant for variant in variants}
        for variant in variants:
            variant.tag_name = None if variant.as_map is None or self.member in variant.as_map.indexes else self.member

    def variant_named(self, tag: Any) -> subclasses.Variant:
        variant = self.variants.get((type(tag), tag)) if type(tag) is str or type(tag) is int else None
        if variant is None:
            choices = messages.list_choices([repr(choice) for _, choice in self.variants], tag)
            found = "none" if tag is None else messages.spell_choice(tag)
            where = "the tag" if self.member is None else f"the member {messages.quote(self.member)}"
            raise errors.SerializationError(f"expected {where} to be one of {choices}, found {found}", code="tag")
        return variant

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.check_stack()
        value = _UNSURE if self.routes is None else self.routes.read(decoder)
        if value is not _UNSURE and value is not _UNTAGGED:
            return value
        if self.member is not None:
            if decoder.next_token() != tokens.Token.START_MAP:
                raise decoder.mismatch(self.label)
            variant = self.variant_named(navigation.find_tag(decoder, self.member, False)[0])
            assert variant.as_map is not None
            return variant.as_map.read_tagged(decoder, self.member)
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(f"{self.label} as [tag, value]")
        if not decoder.try_read_end_vector():
            variant = self.variant_named(decoder.read_any())
            if not decoder.try_read_end_vector():
                value = variant.content.read(decoder)
                if decoder.try_read_end_vector():
                    return value
                decoder.skip()
        raise errors.SerializationError(f"expected {self.label} as a vector of a tag and one value")

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        encoder.check_stack()
        number = self.by_declared.number_of(type(value))
        if number:
            return self._write_variant(encoder, value, self.by_declared.slots[number - 1])
        order: tuple[Any, ...] = self.cases_for(value)
        if len(order) > 1:
            return self.write_by_decision(encoder, value)
        return self.write_case(encoder, value, order[0], True)

    def write_case(self, encoder: encoding.Encoder, value: Any, case: Case, tagged: bool) -> int:
        return self._write_variant(encoder, value, case.variant)

    def _write_variant(self, encoder: encoding.Encoder, value: Any, variant: Any) -> int:
        if self.member is not None:
            variant.as_map.write_tagged(encoder, value, variant.tag_name, variant.tag)
            return 0
        encoder.write_start_vector(2)
        encoder.try_write_scalar(variant.tag, tokens.Kind.SCALAR)
        variant.content.write(encoder, value)
        return encoder.write_end_vector()
