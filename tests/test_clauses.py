import json

import pytest
from helpers import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st

from rcc_spacy.clauses.records import RelativeClause

MODELS = ["default", "fast", "abekawa2005"]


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
        ("地震によって壊れた家を直す。", [("地震によって壊れた", "家", "ga")]),
        ("小説を書いた友人の家に行く。", [("小説を書いた", "友人", "ga")]),
        ("父が建てた木造の家に住む。", [("父が建てた", "家", "wo")]),
        ("去年行った国は暑かった。", [("去年行った", "国", "ni")]),
        ("早く病院へ行く必要がある。", [("早く病院へ行く", "必要", "outer")]),
        ("パンを切ったナイフを洗った。", [("パンを切った", "ナイフ", "de")]),
        ("姉が結婚した相手は医者だ。", [("姉が結婚した", "相手", "to")]),
        ("ピーター演じる探偵が謎を解く。", [("ピーター演じる", "探偵", "wo")]),
        ("来月発売予定の本を予約した。", [("来月発売予定の", "本", "ga")]),
        ("窓が割れるなどの被害が出た。", [("窓が割れるなどの", "被害", "outer")]),
        ("本日実施いたします試験について説明します。", [("本日実施いたします", "試験", "wo")]),
        ("環境に関する本と日本における問題と地震による被害。", []),
        ("京都という町に行った。", []),
        ("そういう話は嫌いだ。", []),
    ],
)
def test_clauses(nlp, ginza, text, expected):
    assert found(nlp(text)) == found(ginza(text)) == expected


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("未成年を除く全員が投票した。", {"outer"}),
        ("汚れを除く洗剤を買った。", {"ga", "de"}),
        ("日本を除くアジア諸国が参加した。", {"outer", "kara"}),  # the paper's, and アジア諸国から日本を除く
    ],
)
def test_the_excluding_verb_does_not_decide_the_type(nlp, text, readings):
    ((_, _, reading),) = found(nlp(text))
    assert reading in readings


@pytest.mark.parametrize("model", MODELS)
def test_a_gap_is_never_a_filled_core_case(nlp, add, model):
    component = add("rcc_type", model=model)
    arguments = {"ga": "先生が", "ni": "学生に", "wo": "本を", "de": "教室で"}

    @given(
        st.sets(st.sampled_from(list(arguments)), max_size=3),  # with all four, the sentence has no reading
        st.sampled_from(["渡した", "読ませた", "見せた"]),
        st.sampled_from(["人", "辞書", "場所", "ズヌポ"]),
    )
    def check(cases, verb, noun):
        text = "".join(words for case, words in arguments.items() if case in cases) + verb + noun + "。"
        for clause in component(nlp(text))._.relative_clauses:
            filled = {case for case in cases if arguments[case] in clause.clause.text}
            assert clause.gap not in filled & {"ga", "wo"}  # a clause can have に or で twice
            assert (clause.gap is None) == (clause.type == "outer")
            assert (clause.gap_score is None) == (clause.outer_kind is not None) == (clause.type == "outer")
            assert clause.type == "outer" or clause.gap_score <= clause.score

    check()


@pytest.mark.parametrize("model", MODELS)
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


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("text", "head_span", "kind", "formal", "outer_kind"),
    [
        ("奈良にある室生寺を訪ねた。", "室生寺", "verb", False, None),
        ("彼が書いた『風の谷の物語』を読んだ。", "『風の谷の物語』", "verb", False, None),
        ("元気な子供たちが来た。", "子供たち", "adjective", False, None),
        ("医師である山田さんに聞いた。", "山田さん", "copula", False, None),
        ("彼が泳ぐことを知った。", "こと", "verb", True, "content"),
        ("彼が来るという噂を聞いた。", "噂", "verb", False, "content"),
    ],
)
def test_the_records_details(nlp, add, model, text, head_span, kind, formal, outer_kind):
    (clause,) = add("rcc_type", model=model)(nlp(text))._.relative_clauses
    assert (clause.head_span.text, clause.kind, clause.formal, clause.outer_kind) == (
        head_span,
        kind,
        formal,
        outer_kind,
    )
    assert clause.head in clause.head_span
    assert clause.head_score > 0.6


@pytest.mark.parametrize("model", MODELS)
def test_no_span_holds_half_a_pair_of_brackets_or_opens_with_a_stranded_noun(fast, add, model):
    component = add("rcc_type", model=model)
    pieces = [
        "「",
        "」",
        "（",
        "）",
        "彼が",
        "走る",
        "勝つために",
        "練習する",
        "という",
        "選手",
        "と言った",
        "、",
        "。",
    ]

    @given(st.lists(st.sampled_from(pieces), max_size=9).map("".join))
    def check(text):
        for clause in component(fast(text + "赤い靴。"))._.relative_clauses:
            for span in (clause.clause.text, clause.head_span.text):
                assert span.count("「") + span.count("（") == span.count("」") + span.count("）")
            assert not clause.clause.text.startswith("ために")

    check()


def made(doc, clause, head, gap):
    start = doc.text.index(clause)
    span, at = doc.char_span(start, start + len(clause)), doc.text.index(head, start + len(clause))
    head_span = doc.char_span(at, at + len(head))
    return RelativeClause(span, span[-1], head_span[-1], "inner" if gap else "outer", gap, head_span=head_span)


@pytest.mark.parametrize(
    ("clause", "head", "gap", "sentence"),
    [
        ("父の書いた", "本", "wo", "父が本を書いた。"),
        ("父の友人の書いた", "本", "wo", "父の友人が本を書いた。"),
        ("父の書いた本を読んだ", "人", "ga", "人が父の書いた本を読んだ。"),
        ("母が台所で細かく切った", "野菜", "wo", "母が台所で野菜を細かく切った。"),
        ("昨日兄がパンを切った", "ナイフ", "de", "昨日兄がナイフでパンを切った。"),
        ("雨が降ったので、駅まで走った", "少年", "ga", "雨が降ったので、少年が駅まで走った。"),
        ("静かな", "町", "ga", "町が静かだ。"),
        ("目の大きな", "猫", "ga2", "猫は目が大きい。"),
        ("来月発売予定の", "本", "ga", "本が来月発売予定だ。"),
        ("名優演じる", "刑事", "wo", "名優が刑事を演じる。"),
        ("彼が生まれた", "年", "time", "その年に彼が生まれた。"),
        ("橋が完成した", "一九八八年", "time", "一九八八年に橋が完成した。"),
        ("橋が完成した", "1988年", "time", "1988年に橋が完成した。"),
        ("姉が帰る", "来月", "time", "来月、姉が帰る。"),
        ("選手が投げ損ねた", "球", "wo", "球を選手が投げ損ねた。"),
        ("彼が来るという", "噂", None, "彼が来る。"),
        ("「明日は雨だ」との", "予報", None, "明日は雨だ。"),
        ("空を飛んでいるような", "気分", None, "空を飛んでいる。"),
        ("物価が上がっている", "現在", "time", "現在、物価が上がっている。"),
        ("戦争が終わった", "1945年", "time", "1945年に戦争が終わった。"),
        ("根拠なき", "噂", "ga2", "噂は根拠がない。"),
        ("f(a, b)を呼ぶ", "関数", "ga", "関数がf(a, b)を呼ぶ。"),
        ("疲れるものの毎年出席する", "会議", "ni", "会議に疲れるものの毎年出席する。"),
        ("ｻﾝﾏを**焼く**のが上手な", "ＡＢＣ食堂", "ga", "ＡＢＣ食堂がｻﾝﾏを焼くのが上手だ。"),
    ],
)
def test_as_sentence(fast, clause, head, gap, sentence):
    assert made(fast(f"{clause}{head}がある。"), clause, head, gap).as_sentence() == sentence


def test_tokens_and_spans_show_the_records(nlp):
    doc = nlp(EXAMPLE)
    assert [(token.text, token._.rcc_gap) for token in doc if token._.rcc_gap] == [("男", "ga")]
    assert [sentence._.relative_clauses for sentence in doc.sents] == [[clause] for clause in doc._.relative_clauses]
    assert doc[1:5]._.relative_clauses == doc[:3]._.relative_clauses == []


def test_assigning_to_a_token_changes_its_record(nlp):
    doc = nlp(EXAMPLE)
    smell, man = (clause.head for clause in doc._.relative_clauses)
    smell._.rcc_gap, man._.rcc_type = "de", "outer"
    assert [(c.type, c.gap, c.score) for c in doc._.relative_clauses] == [("inner", "de", 1), ("outer", None, 1)]
    man._.rcc_type = None
    assert len(doc._.relative_clauses) == 1
    with pytest.raises(ValueError, match="heads no clause"):
        doc[0]._.rcc_type = "inner"
    with pytest.raises(ValueError, match="Set `gap` to 'ga'"):
        smell._.rcc_gap = "を"
    assert smell._.rcc_gap == "de"


@pytest.mark.parametrize(
    ("verdict", "message"),
    [
        (("Outer",), "type"),
        (("inner", "を"), "gap"),
        (("outer", "wo"), "an outer clause"),
        (("inner", "ga", 95), "score"),
    ],
)
def test_a_wrong_record_is_refused(nlp, verdict, message):
    doc = nlp.make_doc("魚を焼く男")
    with pytest.raises(ValueError, match=message):
        RelativeClause(doc[0:3], doc[2], doc[3], *verdict)


def test_a_latin_name_stays_whole(fast):
    (clause,) = fast("友人が住むNew York Cityは寒い。")._.relative_clauses
    assert clause.as_sentence() == "友人がNew York Cityに住む。"
