"""Keys pressed on a keyboard in another script. A terminal sends the letter, and not the key."""

import unicodedata

_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
# What those keys send in each script's usual layout. A dot is one that sends no letter of its own.
_LAYOUTS = {
    "Russian": "йцукенгшщз фывапролд ячсмить",
    "Ukrainian and Belarusian": "........ў. .і....... .......",  # noqa: RUF001
    "Greek": ".ςερτυθιοπ ασδφγηξκλ ζχψωβνμ",
    "Hebrew": "..קראטוןםפ שדגכעיחלך זסבהנמצ",
    "Arabic": "ضصثقفغعهخح شسيبلاتنم ئءؤرﻻىة",
    "Persian": ".......... ..ی...... ظطزرذدپ",
}
_LATIN = {
    letter: key
    for letters in _LAYOUTS.values()
    for letter, key in zip(letters, _KEYS, strict=True)
    if letter.isalpha()
}


def in_latin(character: str) -> str | None:
    """The letter or digit on the same key, if that is known."""
    if character.isdecimal():
        return str(int(character))
    if key := _LATIN.get(character.lower()):
        return key.upper() if character.isupper() else key
    narrow = unicodedata.normalize("NFKC", character)  # East Asian keyboards send wide ones
    return narrow if len(narrow) == 1 and narrow.isascii() and narrow.isalpha() else None
