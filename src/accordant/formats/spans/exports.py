"""Spans in the JSON exports of Label Studio, Prodigy and doccano."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from accordant.formats.exports import (
    Annotation,
    Records,
    chosen_control,
    label_studio_annotations,
    prodigy_answer,
    prodigy_coder,
    read_records,
)
from accordant.formats.labels.numbers import whole
from accordant.formats.spans.reading import Settings, Shelved, from_utf16, same_text
from accordant.formats.tables.identifiers import as_text
from accordant.model.spans import SpanDocument
from accordant.problems import refusal

_Documents = defaultdict[str, dict[str, SpanDocument]]


def read(path: Path, settings: Settings) -> Shelved:
    records = read_records(path, settings.encoding)
    if records.are_label_studio:
        return _label_studio(records, settings)
    settings.require_one_layer(path)
    return _prodigy(records) if records.are_prodigy else _doccano(records)


def _is_span(result: Mapping[str, Any]) -> bool:
    return isinstance(value := result.get("value"), dict) and "start" in value and "labels" in value


def _label_studio(records: Records, settings: Settings) -> Shelved:
    annotations, notes = label_studio_annotations(records)
    controls = {str(result.get("from_name")) for each in annotations for result in each.results if _is_span(result)}
    control = chosen_control(records, controls, settings.label, "spans")
    found = [
        [result for result in each.results if _is_span(result) and result.get("from_name") == control]
        for each in annotations
    ]
    field = _text_field(annotations, found)
    documents: _Documents = defaultdict(dict)
    for each, results in zip(annotations, found, strict=True):
        with records.reading(each.row, "Label Studio"):
            document = SpanDocument(None if field is None else each.data[field] + "", str(records.path))
            for result in results:
                _add_quoted(document, result["value"], f"task {each.task}, coder {each.coder}")
            documents[each.coder][each.task] = document
    return Shelved(documents, notes)


def _text_field(annotations: Sequence[Annotation], found: Sequence[Sequence[Mapping[str, Any]]]) -> str | None:
    """A project may call it anything, so it is the field that holds the quotes. A recording or a link has none."""
    holding = Counter[str]()
    for each, results in zip(annotations, found, strict=True):
        texts = {name: text for name, text in each.data.items() if isinstance(text, str)}
        for result in results[:3]:
            start, quote = whole(result["value"]["start"]), result["value"].get("text")
            if isinstance(quote, str) and isinstance(start, int):
                holding.update(
                    name
                    for name, text in texts.items()
                    if quote.strip() in text[max(start - 50, 0) :][: len(quote) + 50] and len(text) > start / 2
                )
            elif isinstance(start, int) and "://" not in texts.get("text", "://")[:8]:
                holding["text"] += 1
    return max(sorted(holding), key=lambda name: (holding[name], name == "text"), default=None)


def _add_quoted(document: SpanDocument, value: Mapping[str, Any], place: str) -> None:
    """Some versions count UTF-16 units, as browsers do. The quoted text tells which."""
    start, end, quote, text = whole(value["start"]), whole(value["end"]), value.get("text"), document.text
    if text is not None and quote and 0 <= start <= end and not _quotes(text[start:end], quote):
        start, end = map(from_utf16(text), (start, end))
        if end <= len(text) and not _quotes(text[start:end], quote):
            document.refuse(
                f'the offsets select "{text[start:end][:40]}", not "{quote[:40]}"',
                "Export the project again, with its original texts",
                place,
            )
            return
    if text is None and quote and len(quote) == end - start:
        document.quotes[start, end] = quote
    for label in value["labels"] or [""]:
        document.add([(start, end)], as_text(label), place)


def _quotes(covered: str, quote: str) -> bool:
    return same_text(covered, quote) or same_text(covered, quote.replace("\\n", " "))


def _prodigy(records: Records) -> Shelved:
    documents: _Documents = defaultdict(dict)
    unused = Counter[str]()
    by_time = sorted(range(len(records.rows)), key=lambda at: str(records.rows[at].get("_timestamp", "")))
    for at in by_time:
        with records.reading(at, "Prodigy"):
            record = records.rows[at]
            own, name = documents[prodigy_coder(record)], str(record["_input_hash"])
            if prodigy_answer(record) != "accept":
                unused["not accepted"] += 1
                continue
            unused.update(["replaced by a later answer"] * (name in own))
            own[name] = document = SpanDocument(record["text"] + "", str(records.path))
            for span in record.get("spans") or ():
                _add_quoted(document, {**span, "labels": [span.get("label")]}, records.place(at))
    return Shelved(
        documents, [f"{records.path.name}: left out {count:,} {why}." for why, count in sorted(unused.items())]
    )


def _doccano(records: Records) -> Shelved:
    """Documents pair by their text, since each user's copy of a project may number them anew."""
    documents: _Documents = defaultdict(dict)
    seen = Counter[str]()
    for at, record in enumerate(records.rows):
        if not isinstance(text := record.get("text", record.get("data")), str):
            raise refusal(
                "this is no export of Label Studio, Prodigy or doccano",
                "Export the spans with their text",
                records.path,
                records.place(at),
            )
        with records.reading(at, "doccano"):
            name = f"{' '.join(text[:200].split())[:30]} #{hashlib.blake2b(text.encode(), digest_size=5).hexdigest()}"
            seen[name] += 1
            document = documents[""][name if seen[name] == 1 else f"{name} ({seen[name]})"] = SpanDocument(
                text, str(records.path)
            )
            spans, offset = list(_doccano_spans(record)), from_utf16(text)
            for start, end, label in spans:
                document.add([(offset(whole(start)), offset(whole(end)))], as_text(label), records.place(at))
    return Shelved(documents)


def _doccano_spans(record: Mapping[str, Any]) -> Iterator[Any]:
    key = next((key for key in ("entities", "spans", "label", "labels") if key in record), "label")
    for span in record[key] or ():
        if isinstance(span, dict):
            yield span.get("start_offset", span.get("start")), span.get("end_offset", span.get("end")), span["label"]
        else:
            yield span if isinstance(span, list) else None
