//! Colours. A ball has one hue on the table and in every plot, in a shade that shows on either background.

pub type Rgb = [u8; 3];

/// A colour, as it is drawn on a light and on a dark background.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink {
    pub on_light: Rgb,
    pub on_dark: Rgb,
}

impl Ink {
    pub fn on(self, dark: bool) -> Rgb {
        if dark { self.on_dark } else { self.on_light }
    }
}

const fn ink(on_light: u32, on_dark: u32) -> Ink {
    let [_, r, g, b] = on_light.to_be_bytes();
    let [_, dark_r, dark_g, dark_b] = on_dark.to_be_bytes();
    Ink { on_light: [r, g, b], on_dark: [dark_r, dark_g, dark_b] }
}

pub const PLAIN: Ink = ink(0x3b4252, 0xf2f0e8);
pub const GREY: Ink = ink(0x858b96, 0x9096a0);
pub const YELLOW: Ink = ink(0xb98c00, 0xf5cd3d);
pub const BLUE: Ink = ink(0x1f6fd0, 0x6cb0ff);
pub const RED: Ink = ink(0xd1342a, 0xff6e5e);
pub const PURPLE: Ink = ink(0x8248c4, 0xbf94f5);
pub const ORANGE: Ink = ink(0xd96c00, 0xffa040);
pub const TEAL: Ink = ink(0x008f7a, 0x45d6b5);
pub const BROWN: Ink = ink(0x8c5230, 0xcf9268);
pub const PINK: Ink = ink(0xcc4f9b, 0xff9ed2);
pub const BLACK: Ink = ink(0x000000, 0x7d8590);

/// The colours of pool balls 1 to 8.
const NUMBERED: [Ink; 8] = [YELLOW, BLUE, RED, PURPLE, ORANGE, TEAL, BROWN, BLACK];

/// The colours of series that are not balls.
pub const SERIES: [Ink; 8] = [BLUE, ORANGE, TEAL, PURPLE, PINK, BROWN, YELLOW, GREY];

/// The colours of pinned runs. Recovery files hold indices into this list.
pub const PINS: [Ink; 6] = [TEAL, PINK, ORANGE, PURPLE, BLUE, BROWN];

/// The colour of each ball, from its id where that names one.
pub fn of_balls<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<Ink> {
    const NAMED: [(&str, Ink); 11] = [
        ("cue", PLAIN),
        ("white", PLAIN),
        ("yellow", YELLOW),
        ("red", RED),
        ("blue", BLUE),
        ("green", TEAL),
        ("brown", BROWN),
        ("pink", PINK),
        ("black", BLACK),
        ("orange", ORANGE),
        ("purple", PURPLE),
    ];
    let ids: Vec<&str> = ids.into_iter().collect();
    // Trackers number the three balls of carom white, yellow, red.
    if ids == ["1", "2", "3"] || ids == ["0", "1", "2"] {
        return vec![PLAIN, YELLOW, RED];
    }
    let of = |(index, id): (usize, &&str)| match (
        NAMED.iter().find(|(name, _)| id.to_lowercase().starts_with(name)),
        id.parse::<usize>(),
    ) {
        (Some((_, ink)), _) => *ink,
        (_, Ok(number @ 1..)) => NUMBERED[(number - 1) % 8],
        _ if index == 0 => PLAIN,
        _ => [TEAL, ORANGE, PURPLE, PINK, BLUE, YELLOW, BROWN][(index - 1) % 7],
    };
    ids.iter().enumerate().map(of).collect()
}
