import json

import pytest
from helpers import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st


def found(doc):
    return [(c.clause.text, c.head.text, c.gap or c.type) for c in doc._.relative_clauses]


def test_the_papers_model(nlp, add):
    doc = add("rcc_type", model="abekawa2005")(
        nlp("大臣が辞任する意向を示した。本を読む人が減った。彼が来るという噂だ。")
    )
    assert [(head, gap) for _, head, gap in found(doc)] == [("意向", "outer"), ("人", "ga"), ("噂", "outer")]


def test_the_design_example(ginza):
    doc = ginza(EXAMPLE)
    assert [(t.text, t._.rcc_type) for t in doc if t._.rcc_type] == [("匂い", "outer"), ("男", "inner")]
    assert found(doc) == [("さんまを焼く", "匂い", "outer"), ("さんまを焼く", "男", "ga")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("美しい花が咲いた。", [("美しい", "花", "ga")]),
        ("静かな町に住む。", [("静かな", "町", "ga")]),
        ("学生である彼は忙しい。", [("学生である", "彼", "ga")]),
        ("彼が来るという噂を聞いた。", [("彼が来るという", "噂", "outer")]),
        ("彼が来るとの噂を聞いた。", [("彼が来るとの", "噂", "outer")]),
        ("利用しやすいサロンです。", [("利用しやすい", "サロン", "ga")]),
        ("彼は走ることができる。", [("走る", "こと", "outer")]),
        ("太郎の書いた本を読んだ。", [("太郎の書いた", "本", "wo")]),
        ("書かれた本を読んだ。", [("書かれた", "本", "ga")]),
        ("昨日買った赤い本を読む。", [("昨日買った", "本", "wo"), ("赤い", "本", "ga")]),
        ("母が子供に食べさせた野菜は甘い。", [("母が子供に食べさせた", "野菜", "wo")]),
        ("頭が痛い彼は休んだ。", [("頭が痛い", "彼", "ga2")]),
        ("酒も飲む男がいた。", [("酒も飲む", "男", "ga")]),
        ("彼が生まれた年に地震が起きた。", [("彼が生まれた", "年", "time")]),
        ("私が住んでいる町は静かだ。", [("私が住んでいる", "町", "ni")]),
        ("日本を除くアジア諸国が参加した。", [("日本を除く", "諸国", "outer")]),
        ("地震によって壊れた家を直す。", [("地震によって壊れた", "家", "ga")]),
        ("小説を書いた友人の家に行く。", [("小説を書いた", "友人", "ga")]),
        ("父が建てた木造の家に住む。", [("父が建てた", "家", "wo")]),
        ("環境に関する本と日本における問題と地震による被害。", []),
        ("京都という町に行った。", []),
        ("そういう話は嫌いだ。", []),
    ],
)
def test_clauses(nlp, ginza, text, expected):
    assert found(nlp(text)) == found(ginza(text)) == expected


@pytest.mark.parametrize("model", ["default", "abekawa2005"])
def test_a_gap_is_never_a_filled_case(nlp, add, model):
    component = add("rcc_type", model=model)
    arguments = {"ga": "先生が", "ni": "学生に", "wo": "本を", "de": "教室で"}

    @given(
        st.sets(st.sampled_from(list(arguments))),
        st.sampled_from(["渡した", "読ませた", "見せた"]),
        st.sampled_from(["人", "辞書", "場所", "ズヌポ"]),
    )
    def check(cases, verb, noun):
        text = "".join(words for case, words in arguments.items() if case in cases) + verb + noun + "。"
        for clause in component(nlp(text))._.relative_clauses:
            assert clause.gap not in {case for case in cases if arguments[case] in clause.clause.text}
            assert (clause.gap is None) == (clause.type == "outer")
            assert 0.5 <= clause.score <= 1

    check()


@pytest.mark.parametrize("model", ["default", "abekawa2005"])
def test_unknown_words_get_an_answer(nlp, add, model):
    (clause,) = add("rcc_type", model=model)(nlp("ギョポするズヌポが来た。"))._.relative_clauses
    assert clause.type == "inner"
    assert "not in the corpus" in clause.explain()


def test_noun_stats_order_the_papers_nouns(nlp):
    stats = nlp.get_pipe("rcc_type").noun_stats
    assert min(stats(n).outerness for n in ("意向", "事実", "準備")) > max(
        stats(n).outerness for n in ("人々", "都市", "テレビ")
    )
    assert min(stats(n).toiu_rate for n in ("意見", "噂")) > 10 * max(stats(n).toiu_rate for n in ("場所", "人々"))
    assert sorted(["記憶", "人々", "場所", "予定"], key=lambda n: stats(n).past_rate) == [
        "予定",
        "場所",
        "人々",
        "記憶",
    ]


def test_noun_stats_take_any_spelling(nlp):
    stats = nlp.get_pipe("rcc_type").noun_stats
    assert stats("におい") == stats("匂い")
    assert stats("事") == stats("こと")
    assert stats("ﾃﾚﾋﾞ") == stats("テレビ")
    assert list(stats("意見")) == ["count", "outerness", "modified_rate", "toiu_rate", "past_rate"]
    assert stats("ズヌポ") is stats("") is None


def test_records_are_plain_and_explained(nlp, add):
    doc = nlp(EXAMPLE)
    values = json.loads(json.dumps(doc._.relative_clauses[1].to_dict()))
    assert values["head"] == {"text": "男", "start": 22, "end": 23}
    assert "outerness" in doc._.relative_clauses[1].explain()
    assert "best free slot: ga" in doc._.relative_clauses[1].explain()
    assert "tree: outerness" in add("rcc_type", model="abekawa2005")(doc)._.relative_clauses[0].explain()
