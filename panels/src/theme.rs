//! Colours, fonts and spacing. Both themes are made from one set of tokens.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, RichText, Shadow,
    Stroke, Style, TextStyle, Theme, vec2,
};
use ozforge_core::Severity;

pub const ROW_HEIGHT: f32 = 22.0;
pub const PADDING: i8 = 8;
pub const RADIUS: u8 = 4;

pub struct Tokens {
    /// Behind the panels: bars and gaps.
    pub chrome: Color32,
    pub panel: Color32,
    /// Cards, popups and buttons.
    pub raised: Color32,
    /// Inputs, and canvases such as the graph.
    pub sunken: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub text: Color32,
    /// Labels and secondary text.
    pub muted: Color32,
    /// Defaults, hints and what is switched off.
    pub faint: Color32,
    pub accent: Color32,
    /// Text on the accent.
    pub on_accent: Color32,
    /// Behind a selected row.
    pub selected: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub info: Color32,
    pub good: Color32,
    /// Numbers in source text.
    pub number: Color32,
    /// Behind a monster, at the top and at the bottom.
    pub backdrop: [Color32; 2],
    /// Under a monster. Both black and white must stand out against it.
    pub floor: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

static DARK: Tokens = Tokens {
    chrome: rgb(0x131519),
    panel: rgb(0x1d2026),
    raised: rgb(0x2a2e37),
    sunken: rgb(0x15171c),
    hover: rgb(0x343945),
    line: rgb(0x353a45),
    text: rgb(0xe4e7ed),
    muted: rgb(0xa7aebb),
    faint: rgb(0x727a89),
    accent: rgb(0xf0a63c),
    on_accent: rgb(0x1c1405),
    selected: rgb(0x473a26),
    error: rgb(0xf4756b),
    warning: rgb(0xe9c250),
    info: rgb(0x6cb4f0),
    good: rgb(0x55c79c),
    number: rgb(0xd7a3e8),
    backdrop: [rgb(0x323845), rgb(0x1f232b)],
    floor: rgb(0x6c717c),
};

static LIGHT: Tokens = Tokens {
    chrome: rgb(0xdfe2e7),
    panel: rgb(0xf6f7f9),
    raised: rgb(0xffffff),
    sunken: rgb(0xe9ecf0),
    hover: rgb(0xdde1e8),
    line: rgb(0xcdd2da),
    text: rgb(0x1b1f27),
    muted: rgb(0x4d5563),
    faint: rgb(0x848c99),
    accent: rgb(0xb9650a),
    on_accent: rgb(0xffffff),
    selected: rgb(0xf8dfb9),
    error: rgb(0xc23326),
    warning: rgb(0x96700a),
    info: rgb(0x1668b4),
    good: rgb(0x11805a),
    number: rgb(0x8a3fb0),
    backdrop: [rgb(0xe6eaf1), rgb(0xb9bfca)],
    floor: rgb(0xe4e3e0),
};

/// Okabe and Ito's palette, which stays distinct for colour-blind eyes. Collision layers, attack
/// phases and kinds of entity take their colours from it, the same in both themes.
pub mod hue {
    use super::{Color32, rgb};

    pub const ORANGE: Color32 = rgb(0xe69f00);
    pub const SKY: Color32 = rgb(0x56b4e9);
    pub const GREEN: Color32 = rgb(0x009e73);
    pub const YELLOW: Color32 = rgb(0xf0e442);
    pub const BLUE: Color32 = rgb(0x0072b2);
    pub const VERMILION: Color32 = rgb(0xd55e00);
    pub const PURPLE: Color32 = rgb(0xcc79a7);
    pub const GREY: Color32 = rgb(0x8f98a6);
}

/// The colours of X, Y and Z.
pub const AXES: [Color32; 3] = [rgb(0xe8635a), rgb(0x62c26f), rgb(0x5a9cf0)];

/// One of the [`hue`]s, dark enough to read on the light theme's panels.
pub fn legible(ui: &egui::Ui, color: Color32) -> Color32 {
    let excess = if ui.visuals().dark_mode {
        0.0
    } else {
        (color.intensity() - 0.5).max(0.0)
    };
    color.lerp_to_gamma(Color32::BLACK, excess)
}

impl Tokens {
    pub fn severity(&self, severity: Severity) -> Color32 {
        match severity {
            Severity::Error => self.error,
            Severity::Warning => self.warning,
            Severity::Info => self.info,
        }
    }
}

pub fn tokens(ui: &egui::Ui) -> &'static Tokens {
    tokens_of(ui.visuals())
}

pub fn tokens_of(visuals: &egui::Visuals) -> &'static Tokens {
    if visuals.dark_mode { &DARK } else { &LIGHT }
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn mono() -> FontId {
    FontId::monospace(12.5)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

/// Icons need their own font: the text font has other glyphs at some of their code points.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// A Phosphor icon, for use beside text: `Button::new((icon(PLUS), "Add"))`.
pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(icon_font(15.0))
}

/// Gives a context the fonts, both themes and the SVG loader. Call it before the first frame.
pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
    egui_extras::install_image_loaders(ctx);
}

/// Inter 4.1, from its makers' release. Its licence lies beside it.
const INTER: &[u8] = include_bytes!("../fonts/InterVariable.ttf");

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts
        .families
        .get(&FontFamily::Proportional)
        .cloned()
        .unwrap_or_default();
    let mut semibold = FontData::from_static(INTER);
    semibold.tweak.coords = VariationCoords::new([(b"wght", 600.0)]);
    let icons = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());

    let mut add = |name: &str, family: FontFamily, data: FontData| {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        let mut names = vec![name.to_owned()];
        names.extend_from_slice(&fallbacks);
        fonts.families.insert(family, names);
    };
    add(
        "inter",
        FontFamily::Proportional,
        FontData::from_static(INTER),
    );
    add("inter-semibold", strong(1.0).family, semibold);
    add("phosphor", icon_font(1.0).family, icons);
    fonts
}

fn restyle(style: &mut Style, tokens: &Tokens) {
    style.text_styles = [
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Small, small()),
        (TextStyle::Monospace, mono()),
        (TextStyle::Heading, strong(15.0)),
    ]
    .into();
    style.animation_time = 0.06;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    #[cfg(debug_assertions)]
    {
        style.debug.show_unaligned = false;
        style.debug.warn_if_rect_changes_id = false;
    }

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(16);
    spacing.tooltip_width = 360.0;
    spacing.scroll.dormant_handle_opacity = 0.35;
    spacing.scroll.bar_width = 8.0;

    recolor(&mut style.visuals, tokens);
}

fn recolor(visuals: &mut egui::Visuals, tokens: &Tokens) {
    visuals.panel_fill = tokens.panel;
    visuals.window_fill = if visuals.dark_mode {
        tokens.panel
    } else {
        tokens.raised
    };
    visuals.window_stroke = Stroke::new(1.0, tokens.line);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.menu_corner_radius = CornerRadius::same(6);
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 40 });
    visuals.popup_shadow = Shadow {
        offset: [0, 4],
        blur: 14,
        spread: 0,
        color: shade,
    };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.extreme_bg_color = tokens.sunken;
    visuals.code_bg_color = tokens.sunken;
    visuals.faint_bg_color = tokens.hover.gamma_multiply(0.3);
    visuals.weak_text_color = Some(tokens.faint);
    visuals.hyperlink_color = tokens.accent;
    visuals.error_fg_color = tokens.error;
    visuals.warn_fg_color = tokens.warning;
    visuals.selection.bg_fill = tokens.selected;
    visuals.selection.stroke = Stroke::new(1.0, tokens.accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, tokens.accent);
    // A blinking caret would keep an idle window repainting.
    visuals.text_cursor.blink = false;
    visuals.slider_trailing_fill = true;

    // The hinter studies the whole font again at each change of size, which slows a launch by a third.
    visuals.text_options.font_hinting = false;

    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, tokens.panel, tokens.line),
        (&mut widgets.inactive, tokens.raised, tokens.line),
        (&mut widgets.hovered, tokens.hover, tokens.faint),
        (&mut widgets.active, tokens.hover, tokens.accent),
        (&mut widgets.open, tokens.hover, tokens.line),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke = Stroke::new(1.4, tokens.text);
        widget.corner_radius = CornerRadius::same(RADIUS);
        widget.expansion = 0.0;
    }
}
