import pytest
from helpers import SAMPLE
from hypothesis import given
from hypothesis import strategies as st

MODELS = ["default", "fast", "saito2006"]


@pytest.fixture(scope="module", params=MODELS)
def analyse(request, fast):
    component = fast.create_pipe("discourse_relations", config={"model": request.param})
    return lambda text: component(fast(text))


def links(doc):
    return [(k.source.text, k.label, k.target.text, k.cue and k.cue.text) for k in doc._.clause_relations]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("電車が遅れたため、会議を延期した。", [("電車が遅れたため", "CAUSE_EFFECT", "会議を延期した", "ため")]),
        ("切符を買うために駅へ行った。", [("切符を買うために", "PURPOSE", "駅へ行った", "ために")]),
        ("雨が降ったから、家にいた。", [("雨が降ったから", "CAUSE_EFFECT", "家にいた", "から")]),
        ("手を洗ってから食べた。", []),
        ("値段は高いが、味は悪い。", [("値段は高いが", "CONTRAST", "味は悪い", "が")]),
        ("すみませんが、窓を開けてください。", []),
        ("薬を飲めば、熱は下がる。", [("薬を飲めば", "CONDITION", "熱は下がる", "ば")]),
        ("雨が降った場合は、中止します。", [("雨が降った場合は", "CONDITION", "中止します", "場合は")]),
        ("売上は伸びたものの、利益は減った。", [("売上は伸びたものの", "CONTRAST", "利益は減った", "ものの")]),
        ("新聞によると、首相は辞任する。", []),
        ("雪が積もった。そのため、バスが止まった。", [("雪が積もった", "CAUSE_EFFECT", "バスが止まった", "そのため")]),
        ("店を閉めた。なぜなら、客が来ない。", [("客が来ない", "CAUSE_EFFECT", "店を閉めた", "なぜなら")]),
        ("値が上がる。言い換えれば、需要が多い。", []),
        ("値が上がる。話は変わるが、明日は雨だ。", []),
        ("例を挙げれば、さんまがいる。", []),
        (
            "金利が上がった。これを受けて、円は急騰した。",
            [("金利が上がった", "CAUSE_EFFECT", "円は急騰した", "これを受けて")],
        ),
        ("店を閉めた。客が来ないからだ。", [("客が来ないからだ", "CAUSE_EFFECT", "店を閉めた", "からだ")]),
    ],
)
def test_marked_links(analyse, request, text, expected):
    if text.endswith("からだ。") and "saito2006" in request.node.name:
        assert all(link[3] is None for link in links(analyse(text)))  # the paper reads only opening connectives
    else:
        assert links(analyse(text)) == expected


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("風邪をひいて、学校を休んだ。", "風邪をひいて", "学校を休んだ"),
        ("試合は中止になった。雨がひどかったのだ。", "雨がひどかったのだ", "試合は中止になった"),
    ],
)
def test_the_default_finds_unmarked_causes(nlp, text, source, target):
    assert links(nlp(text)) == [(source, "CAUSE_EFFECT", target, None)]


def test_links_and_relations_agree(analyse):
    sentences = [
        f"{part}。"
        for line in (SAMPLE / "raw/town.txt").read_text("utf-8").split()
        for part in line.split("。")
        if part
    ]

    @given(st.lists(st.sampled_from(sentences), min_size=2, max_size=4).map("".join))
    def check(text):
        doc = analyse(text)
        for relation in doc._.discourse_relations:
            sides = {relation.first.sent, relation.second.sent}
            across = {link.label for link in doc._.clause_relations if {link.source.sent, link.target.sent} == sides}
            assert across & {"CAUSE_EFFECT", "CONTRAST"} == {relation.label} & {"CAUSE_EFFECT", "CONTRAST"}

    check()


def test_no_link_or_clause_reaches_across_a_line_on_stock_ginza(ginza):
    doc = ginza("新市長に山田氏が決まる\n市長は会見で抱負を述べた。")
    assert not doc._.relative_clauses
    assert not any("\n" in span.text for link in doc._.clause_relations for span in (link.source, link.target))
