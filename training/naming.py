"""Made-up names, codes and values, in the manner that one organisation would keep to."""

import datetime
import random
import string
from collections.abc import Callable

_GIVEN = (
    "Anna Ben Carla David Elena Farid Grace Hugo Ines Jonas Kira Liam Maya Noor Oscar Priya Quinn Rosa Sam Tara "
    "Umar Vera Will Yara Zoe Mark Rose Bill June Tomas Mei Kofi Aiko Lars Amara Diego Nadia Petra Ravi Hana José "
    "Søren Zoë Chen"
).split()
_FAMILY = (
    "Smith Baker Young Patel Garcia Nguyen Kim Okafor Novak Silva Cohen Hill Stone Price Wood Khan Larsen Rossi Dubois "
    "Tanaka Müller Ortiz Haddad Walsh Fischer Park Lindqvist Mensah Kowalski Reyes Brown O'Neill Bell Ward Ivanova Day"
).split()
_SYLLABLES = (
    "bar cor del fen gal hal ith jor kel lum mar nor ost pel quin ras sol tam ul ver wex yar zan bri ka lo mi ta"
).split()
_PLAIN = (
    "blue north iron silver harbor summit cedar bright river falcon amber granite prairie atlas lantern willow".split()
)
_SECOND = "ridge point field gate bridge stone line works crest valley light wave".split()
_TRADES = "Logistics Holdings Systems Partners Labs Industries Group Freight Services Ltd GmbH Inc Trading".split()
_SCRIPTS = {
    "cyrillic": (
        "Олена Дмитро Ірина Тарас Марія Андрій Оксана Богдан Наталя Юрій Софія Павло Леся Игорь".split(),
        "Ковал Шевч Бонд Мельн Ткач Крав Полі Лис Руд Савч Петр Гонч Мороз Волк".split(),
        "енко ук ишин ов ович ський ець ак".split(),
    ),
    "greek": (
        "Ελένη Νίκος Μαρία Γιώργος Σοφία Κώστας Άννα Δημήτρης Ειρήνη Πέτρος".split(),
        "Παπα Καρα Νικολα Γεωργ Αντων Βασιλ Μιχαηλ Σταυρ Θεοδωρ Αλεξ".split(),
        "ίδης όπουλος άκης ίου άτος έλης".split(),
    ),
    "arabic": (
        "ليلى عمر فاطمة خالد سارة يوسف نور حسن مريم طارق سلمى كريم".split(),
        "الحدا النجا الخطي المصر الشام الزهر القاس الراش العلو البكر".split(),
        "د ر ب ي اني اوي".split(),
    ),
}
_HAN = "王李张刘陈杨黄赵周吴徐孙马朱胡郭林何高罗", "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华"
_DATE_FORMS = ("%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%d %b %Y", "%Y-%m-%d")
_WILDCARDS = {"9": string.digits, "^": string.ascii_uppercase, "~": string.ascii_lowercase, "%": "0123456789abcdef"}
PEOPLE_STYLES = ("common", "common", "common", "rare", "rare", "address", "han", *_SCRIPTS)


class Naming:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._people = chance.choice(PEOPLE_STYLES)
        self._date_form = chance.choice(_DATE_FORMS)
        self._manners: dict[str, tuple[int, str]] = {}
        self._taken: set[str] = set()
        # In a small town, many people share a given name or a family name.
        self._given, self._family = (chance.sample(names, chance.choice((14, 22, 36))) for names in (_GIVEN, _FAMILY))

    def fresh(self, style: str, slot: str, fill: Callable[[str], str] = str) -> str:
        """`style` is one of the methods below, or else patterns."""
        manner, prefix = self._manners.setdefault(slot, (self._chance.randrange(60), self._letters(slot)))
        for attempt in range(1000):
            if style.isalpha():
                name = getattr(self, f"_{style}")(manner + attempt // 200, prefix)
            else:
                name = fill(self._patterned(self._chance.choice(style.split("|"))))
            if name not in self._taken:
                break
        self._taken.add(name)
        return name

    def day(self) -> datetime.date:
        return datetime.date(2022, 1, 1) + datetime.timedelta(self._chance.randrange(1400))

    def spell(self, day: datetime.date) -> str:
        return day.strftime(self._date_form)

    def _patterned(self, pattern: str) -> str:
        pattern = pattern.replace("<Word>", self._word()).replace("<word>", self._word().lower())
        pattern = pattern.replace("<Family>", self._chance.choice(self._family))
        return "".join(self._chance.choice(_WILDCARDS.get(sign, sign)) for sign in pattern)

    def _letters(self, slot: str) -> str:
        letters = slot[:3] if self._chance.random() < 0.5 else "".join(self._chance.sample(string.ascii_lowercase, 2))
        return letters.upper()

    def _word(self) -> str:
        return "".join(self._chance.choices(_SYLLABLES, k=self._chance.choice((2, 2, 3)))).title()

    def _person(self, manner: int, prefix: str) -> str:
        pick, style = self._chance.choice, self._people if self._chance.random() < 0.7 else "common"
        if style in _SCRIPTS:
            given, roots, endings = _SCRIPTS[style]
            return f"{pick(given)} {pick(roots)}{pick(endings)}"
        if style == "han":
            return pick(_HAN[0]) + pick(_HAN[1]) + pick(_HAN[1])
        if style == "address":
            return self._address(manner, prefix)
        return f"{pick(self._given)} {pick(self._family) if style == 'common' else self._word()}"

    def _address(self, manner: int, prefix: str) -> str:
        given, family = self._chance.choice(_GIVEN[:40]), self._chance.choice([*_FAMILY[:20], self._word()])
        host = prefix if manner % 2 else self._word()
        return f"{(f'{given}.{family}', f'{given[0]}{family}', f'{given}_{family}')[manner % 3]}@{host}.example".lower()

    def _code(self, manner: int, prefix: str) -> str:
        number = self._chance.randrange
        letters = "".join(self._chance.choices(string.ascii_uppercase, k=2))
        return (
            f"{prefix}-{number(10000, 99999)}",
            f"{prefix}-{number(1000, 2500)}",
            f"{prefix}-{number(2022, 2026)}-{number(2000):04}",
            f"{prefix}{number(100000, 999999)}",
            f"#{number(10000, 99999)}",
            f"{number(1000000, 9999999)}",
            f"{letters}-{number(100, 999)}-{letters[0]}{number(9)}",
            f"{prefix.lower()}_{number(16**6):06x}",
            f"{prefix}/{number(22, 26)}/{number(100, 999)}",
            f"{prefix} {number(3000, 9999)}",
        )[manner % 10]

    def _citation(self, manner: int, prefix: str) -> str:
        number = self._chance.randrange
        return (
            f"{number(100, 999)} F.{number(2, 4)}d {number(1, 1400)}",
            f"[{number(1995, 2025)}] {prefix}CA {number(1, 900)}",
            f"{self._word()} v. {self._chance.choice(_FAMILY)}",
            f"No. {number(18, 26)}-cv-{number(10000):05}",
        )[manner % 4]

    def _company(self, manner: int, prefix: str) -> str:
        pick = self._chance.choice
        return f"{f'{pick(_PLAIN)} {pick(_SECOND)}'.title() if manner % 3 == 0 else self._word()} {pick(_TRADES)}"

    def _name(self, manner: int, prefix: str) -> str:
        pick = self._chance.choice
        plain = f"{pick(_PLAIN)} {pick(_SECOND)}"
        return (self._word(), plain.title(), f"{self._word()} {pick(_SECOND).title()}", plain.replace(" ", "-"))[
            manner % 4
        ]
