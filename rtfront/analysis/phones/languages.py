"""The built-in vowel inventories."""

DEFAULT = "en-12"
# By code: the name, and each vowel with a word that has it. English vowels are in ARPABET.
LANGUAGES = {
    DEFAULT: (
        "American English, twelve vowels",
        "iy heed, ih hid, ey hayed, eh head, ae had, aa hod, ao hawed, ah hud, ow hoed, uh hood, "
        "uw who’d, er heard",
    ),
    "en": (
        "American English",
        "iy heed, ih hid, ey hayed, eh head, ae had, aa hod, ao hawed, ah hud, ow hoed, uh hood, "
        "uw who’d, er heard, ax the, ay hide, aw how, oy boy",
    ),
    "ca": ("Catalan", "i nit, e bé, ɛ cel, a mà, ɔ sol, o molt, u tu, ə que"),
    "cs": (
        "Czech",
        "ɪ byt, iː být, ɛ les, ɛː lék, a pas, aː pás, o rok, u kus, uː dům, oʊ soud",
    ),
    "de": (
        "German",
        "iː Sieb, ɪ Tisch, yː Süd, ʏ hübsch, eː See, ɛ Bett, øː schön, œ zwölf, a Stadt, aː Staat, "
        "oː Boot, ɔ Gott, uː gut, ʊ Bus, ə bitte, ɐ Vater, aɪ Zeit, aʊ Haus, ɔʏ neu",
    ),
    "el": ("Greek", "i τι, e με, a να, o το, u που"),
    "es": ("Spanish", "i sí, e fe, a paz, o dos, u tú"),
    "fi": ("Finnish", "i sinä, y kylä, e se, ø pöllö, æ tämä, ɑ kala, o on, u kun"),
    "fr": (
        "French",
        "i si, y su, u sous, e ses, ø ceux, o sot, ɛ sept, œ seul, ɔ sotte, a sa, ɛ̃ saint, "
        "ɑ̃ sans, ɔ̃ son",
    ),
    "it": ("Italian", "i sì, e tre, ɛ è, a fa, ɔ no, o sole, u tu"),
    "nl": (
        "Dutch",
        "i biet, ɪ bit, y fuut, ʏ hut, eː beet, ɛ bed, øː neus, aː zaad, ɑ bad, oː boot, ɔ bot, "
        "u hoed, ə de, ɛi tijd, œy huis, ʌu koud",
    ),
    "pl": ("Polish", "i miś, ɨ my, ɛ ten, a tak, ɔ to, u tu"),
    "pt": (
        "Portuguese",
        "i vi, e vê, ɛ pé, a pá, ɔ pó, o avô, u tu, ɐ cama, ĩ sim, ẽ tempo, ɐ̃ lã, õ som, ũ um",
    ),
    "ru": ("Russian", "i мир, ɨ мы, e нет, a да, o дом, u тут"),
    "tr": ("Turkish", "i bir, y gül, ɯ kız, u su, e ev, œ göz, a at, o on"),
    "zh": ("Mandarin", "i 你, y 女, u 不, ɤ 的, a 他, o 我, ai 来, ei 黑, au 好, ou 走"),
}
