import pytest

from efire.engine.database import Database
from efire.names.duplicates import likely_duplicates


def apart(pairs):
    """Each name with a fact of its own."""
    names = [name for pair in pairs for name in pair]
    return ";".join(f"{name}, P{number}, Q{number}" for number, name in enumerate(names))


def test_forms_of_one_name_need_no_other_evidence(merged):
    pairs = [
        ("steve_jobs", "Steve Jobs"),
        ("The Beatles", "Beatles"),
        ("Siemens AG", "Siemens"),
        ("Jens Hartel", "Jens Härtel"),
        ("AFC Fylde", "A.F.C. Fylde"),
        ("solar cells", "solar cell"),
        ("Procter and Gamble", "Procter & Gamble"),
    ]
    assert set(map(frozenset, merged(apart(pairs)).items())) == set(map(frozenset, pairs))


DIFFERENT = [
    ("Henry VII", "Henry VIII"),
    ("Nguyễn Văn Hùng", "Nguyễn Văn Hưng"),
    ("ゴトウ", "コトウ"),
    ("C++", "C#"),
    ("Apple TV", "Apple TV+"),
    ("iPhone 4", "iPhone 4s"),
    ("Gambia", "Zambia"),
    ("Steve Jobs", "Steve Wozniak"),
    ("Ti2(Ni,Fe)", "Ti2(Ni,Co)"),
    ("MOF-74", "Mg-MOF-74"),
    ("Python 3.1", "Python 31"),
    ("Q4200", "q4200"),
    ("m.015g_7~1", "m.015g7~1"),
    ("k.9x_41b", "k.9x41b"),
    ("German", "Germans"),
    ("http://a.org/Paris", "http://b.org/Paris"),
    ("कमल", "कमला"),
    ("5 mW", "5 MW"),
    ("NET", ".NET"),
    ("ER- tumour", "ER tumour"),
    ("(-)-limonene", "limonene"),
    ("Mr. Bennet", "Mrs. Bennet"),
    ("SARS", "SAR"),
    ("Rolling Stone", "The Rolling Stones"),
    ("Le Laurentides", "Laurentides-Labelle"),
    ("Schloss Oldenburg", "Schlossgarten Oldenburg"),
]


def test_names_that_differ_stay_apart_though_they_share_a_fact(merged):
    assert merged(";".join(f"{name}, P1, Q{number}" for number, pair in enumerate(DIFFERENT) for name in pair)) == {}


def test_a_name_within_another_is_no_evidence_alone(merged):
    pairs = [("John Adams", "John Quincy Adams"), ("Canada", "Air Canada"), ("Hilton", "Paris Hilton"), ("CO", "Co")]
    assert merged(apart(pairs)) == {}
    assert merged(";".join(f"Q{n}, P1, {name}" for n, pair in enumerate(pairs[:3]) for name in pair)) == {}


def test_a_shared_fact_bears_out_a_surname_initials_an_acronym_and_a_typo(merged):
    expected = {
        "Curie": "Marie Curie",
        "W. R. Ashby": "William Ross Ashby",
        "WHO": "World Health Organization",
        "Barack Obamma": "Barack Obama",
    }
    facts = [f"{name}, P1, Q{number}" for number, pair in enumerate(expected.items()) for name in pair]
    assert merged(";".join([*facts, "Barack Obama, P2, Q9"])) == expected


@pytest.mark.parametrize(
    ("more", "same"),
    [
        ("Tulane, founded, 1834; Tulane University, founded, 11 September 1834", True),
        ("Tulane, founded, 1801; Tulane University, founded, 11 September 1834", False),
        ("Tulane University, named after, Tulane", False),
    ],
)
def test_two_founding_dates_or_a_link_outweigh_shared_facts(merged, more, same):
    shared = ";".join(f"{name}, {fact}" for name in ("Tulane", "Tulane University") for fact in ("P1, Q1", "P2, Q2"))
    assert bool(merged(f"{shared}; {more}")) == same


@pytest.mark.parametrize("mode", ["safe", "eager"])
def test_no_cluster_forms_through_a_name_that_fits_two(merged, mode):
    found = merged(
        "Marie Curie, P1, Q1; Pierre Curie, P1, Q1; Curie, P1, Q1; Hung, P2, Q2; Hùng, P3, Q3; Hưng, P4, Q4", mode
    )
    assert found == {}


def test_eager_goes_by_the_words_of_neighbours_and_joins_transcriptions(merged):
    written = """Chris Matthews, hosts, cable news; Dave Matthews, plays, acoustic guitar; Matthews, left, news desk
    ; Ashgabat, capital of, Q1; Ashkhabad, capital of, Q1; Ashgabat, lies on, Q2; Ashkhabad, lies on, Q2
    ; Macintosh LC, made by, Q3; Macintosh Classic, made by, Q3"""
    assert merged(written) == {}
    assert merged(written, "eager") == {"Matthews": "Chris Matthews", "Ashkhabad": "Ashgabat"}


def test_a_link_parts_even_two_forms_of_one_name(merged):
    assert merged("Saint-Malo, named after, Saint Malo") == {}


def test_duplicates_of_a_plain_table():
    with Database() as db:
        db.execute("CREATE TABLE kb AS SELECT unnest(['Acme Inc.', 'Acme']) subject, 'in' relation, 'Ulm' AS object")
        [found] = likely_duplicates(db, "kb")
    assert {found.name, found.other} == {"Acme", "Acme Inc."}
    assert found.reason == "the same but for a legal form; 1 neighbour in common"


def test_kin_stay_apart_though_they_share_all_their_facts(merged):
    kin = [("John Adams", "John Quincy Adams"), ("Sudan", "South Sudan"), ("citalopram", "escitalopram")]
    kin += [
        ("Ken Griffey", "Ken Griffey Jr."),
        ("Daniel Meyer", "Daniela Meyer"),
        ("George W. Bush", "George H. W. Bush"),
    ]
    kin += [("iPad", "iPad Pro"), ("Mexico", "Mexico City"), ("Sony", "Sony Music"), ("Москва", "Москва Сити")]
    kin += [("hexane", "hexene"), ("sodium chloride", "sodium chlorite"), ("Francisco Lopez", "Francisca Lopez")]
    kin += [("Freiburg", "Freiberg"), ("VEGFA", "VEGFB"), ("Dune", "Dune (film)")]
    facts = [f"{name}, P{n}, Q{number}{n}" for number, pair in enumerate(kin) for name in pair for n in range(3)]
    # The first of each is the commoner, as the right spelling would be.
    facts += [f"{pair[0]}, P{n}, Q{number}{n}" for number, pair in enumerate(kin) for n in range(3, 7)]
    assert merged(";".join(facts)) == {}
    assert merged(";".join(facts).upper()) == {}
    assert merged(apart([("The Who", "WHO"), ("Rio Tinto plc", "Rio Tinto Ltd"), ("año", "ano")])) == {}


@pytest.mark.parametrize(
    ("written", "same"),
    [
        ("Tulane, is a, private university; Tulane, in, Q1; Tulane University, in, Q1", True),
        ("Tulane, in, Q1; Tulane University, in, Q1; Q2, left, Tulane; Q2, left, Tulane University", True),
        ("Bath, in, Q1; Bath College, in, Q1; Q2, born in, Bath; Q2, left, Bath College", False),
        ("Oxford, is a, city; Oxford, in, Q1; Oxford University, in, Q1", False),
        ("Ulm, in, Q1; Neu Ulm, in, Q1; Ann, born in, Ulm", False),
        ("Nadella, leads, Q1; Satya Nadella, leads, Q1", True),
        ("Zuckerberg, leads, Q1; Mark Zuckerberg, leads, Q1", True),
        ("Ford, in, Q1; Henry Ford, in, Q1; Ann, works at, Ford", False),
        ("Barack Obama, in, Q1; President Barack Obama, in, Q1", True),
        ("John Smith, in, Q1; Mrs John Smith, in, Q1", False),
        ("Timor, in, Q1; East Timor, in, Q1", False),
        ("Walt Disney, born in, Q1; The Walt Disney Company, owns, Q2", False),
        ("Miami University, is a, school; University of Miami, is a, school", False),
        ("Oxford University, in, Q1; University of Oxford, in, Q1", True),
        ("Münster, liegt in, Q1; Munster, liegt in, Q2", False),
        ("Zürich, liegt in, Q1; Zurich, hat, Q2", True),
        ("CO2 gas, P1, Q1; Co2 gas, P1, Q1", False),
        ("Us, P1, Q1; U.S., P2, Q2", False),
        ("US, P1, Q1; U.S., P2, Q2", True),
        ("Hudson's Bay, in, Q1; Hudson's Bay Company, in, Q1; Ann, born in, Hudson's Bay", False),
        ("East India, P1, Q1; East India Company, P2, Q2", False),
        ("Tullamore, P1, Q1; Tullamore Company, P1, Q1", False),
        ("Boeing, makes, Q1; The Boeing Company, makes, Q1; Boeing, in, Q2; The Boeing Company, in, Q2", True),
        ("Siemens AG, in, Q1; Werner Siemens, in, Q1", False),
        ("Apple Store, in, Q1; Apple Stores, in, Q1", True),
        ("Q1, lives in, queens; Q1, has title, queen", False),
        ("Q1, religion, islam; Q1, member of, sunni islam", False),
    ],
)
def test_what_tells_namesakes_from_two_names_of_one_thing(merged, written, same):
    assert bool(merged(written)) == same


def test_input_without_capitals_that_shortens_names_as_a_rule_is_taken_to(merged):
    names = [
        f"{a}{b}ond" for a in ("bl", "cr", "fr", "gl", "pr", "st", "tr", "vr") for b in ("am", "ek", "if", "ox", "ub")
    ]
    facts = [f"{name}{more}, P1, Q{n}" for n, name in enumerate(names) for more in ("", " college")]
    assert len(merged(";".join(facts))) == 40
    assert merged(";".join(facts[:20])) == {}
    assert merged(";".join(facts).title()) == {}
    prices = [
        f"{name}, costs, ${n}99" for n, name in enumerate(["ipad", "ipad pro", *(f"Q{n}" for n in range(50, 70))])
    ]
    assert "ipad" not in merged(";".join([*facts, *prices, "ipad, P1, Q99; ipad pro, P1, Q99"]))


def test_relations_in_any_language_tell_a_town_from_its_club_and_a_founder_from_his_firm(merged):
    def town(name):
        return f"{name}, Land, Q1; {name}, Fluss, Q2"

    def club(name):
        return f"{name}, Land, Q1; {name}, Liga, Q3"

    others = ";".join(f"{town(f'Q1{n}')}; {club(f'Q2{n}')}; Q3{n}, geboren, Q4{n}" for n in range(4))
    assert merged(f"{others}; {town('Bratislava')}; {club('Slovan Bratislava')}") == {}
    assert merged(f"{others}; {club('Bratislava')}; {club('Slovan Bratislava')}") == {"Bratislava": "Slovan Bratislava"}
    assert merged(f"{others}; Carl Zeiss, geboren, Q5; {club('Carl Zeiss AG')}") == {}
    assert merged(f"{others}; {club('Carl Zeiss')}; {club('Carl Zeiss AG')}")


@pytest.mark.parametrize(
    "written",
    [
        "Dinamo Zagreb, P159, Zagreb; " + ";".join(f"Zagreb, P{n}, Q{n}; Dinamo Zagreb, P{n}, Q{n}" for n in range(4)),
        "Edwin Hubble, studied, Q1; Hubble, observed, Q1; Hubble, orbits, Q2; Hubble Space Telescope, orbits, Q2",
        "lymphoma, affects, nodes; hodgkin lymphoma, affects, nodes",
    ],
)
def test_a_last_word_that_is_no_surname(merged, written):
    assert merged(written) == {}


def test_duplicates_include_other_spellings_with_the_same_facts():
    rows = "('symbol', 'S'), ('group', 'Group 16')"
    with Database() as db:
        db.execute(
            f"CREATE TABLE kb AS FROM (VALUES ('Sulfur'), ('Sulphur')) s(subject), (VALUES {rows}) f(relation, object)"
        )
        assert [{found.name, found.other} for found in likely_duplicates(db, "kb")] == [{"Sulfur", "Sulphur"}]
