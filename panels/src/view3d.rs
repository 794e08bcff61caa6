//! The 3D view that the world and monster panels share: camera habits, overlays and the GL callback.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use egui::{
    Align2, Color32, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Stroke, Ui,
    vec2,
};
use glam::{Vec2, Vec3};
use ozforge_core::job;
use ozforge_core::ozone::lighting::Lighting;
use ozforge_viewport::{Batch, Camera, DrawList, Floor, Grid, Lens, Ray, Renderer};

use crate::label_layout::Layout;
use crate::theme::{self, tokens};
use crate::{keys, widgets};

thread_local! {
    /// Why the last scene was not drawn, if it was not.
    static DRAW_FAULT: std::cell::Cell<Option<String>> = const { std::cell::Cell::new(None) };
    /// Never dropped: the GL context is gone by the time that thread-locals are.
    static RENDERER: RefCell<Option<ManuallyDrop<Result<Renderer, String>>>> = const { RefCell::new(None) };
}

pub fn rgb(color: Color32) -> Vec3 {
    Vec3::new(color.r().into(), color.g().into(), color.b().into()) / 255.0
}

fn glam2(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// One frame of a 3D view. Points are in drawn space: right-handed, with Y up.
pub struct View3d {
    pub response: Response,
    pub lens: Lens,
    /// Paints over the scene.
    pub painter: Painter,
    /// The game's own, in place of the even light.
    pub lighting: Option<Lighting>,
    pub is_graded: bool,
    /// With one, the view is a stage, which has lights and a backdrop of its own.
    pub floor: Option<Floor>,
    pub clock_secs: f32,
    scene: egui::layers::ShapeIdx,
    /// `None` where tags stay where they are put.
    layout: RefCell<Option<Layout>>,
}

impl View3d {
    /// Takes the rest of the panel and steers the camera. `surface` says where a ray meets the
    /// scene, for the wheel to zoom to.
    pub fn new(
        ui: &mut Ui,
        label: &str,
        camera: &mut Camera,
        surface: impl Fn(Ray) -> Option<Vec3>,
    ) -> Self {
        let mut view = Self::fixed(ui, label, *camera);
        steer(ui, &view.response, camera, surface);
        view.lens = camera.lens(view.lens.size);
        view
    }

    /// Takes the rest of the panel, and leaves the camera as it is.
    pub fn fixed(ui: &mut Ui, label: &str, camera: Camera) -> Self {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        widgets::name(&response, label);
        widgets::take_keyboard_on_press(&response);
        ui.set_clip_rect(rect.intersect(ui.clip_rect()));
        let painter = ui.painter().clone();
        let lens = camera.lens(glam2(rect.size()));
        Self {
            lens,
            scene: painter.add(Shape::Noop),
            painter,
            response,
            lighting: None,
            is_graded: false,
            floor: None,
            clock_secs: 0.0,
            layout: RefCell::default(),
        }
    }

    /// The size that [`Self::new`] will take, for framing a camera before it.
    pub fn size_in(ui: &Ui) -> Vec2 {
        glam2(ui.available_size())
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        self.lens.ray(self.local(at))
    }

    /// From the view's top left corner.
    pub fn local(&self, at: Pos2) -> Vec2 {
        glam2(at - self.response.rect.min)
    }

    fn on_screen(&self, point: Vec2) -> Pos2 {
        self.response.rect.min + vec2(point.x, point.y)
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.lens.project(point).map(|point| self.on_screen(point))
    }

    /// Where a drag with the left button began, in the frame that it does. Alt+drag is the camera's.
    pub fn drag_start(&self) -> Option<Pos2> {
        let ctx = &self.response.ctx;
        if !self.response.drag_started_by(PointerButton::Primary)
            || ctx.input(|it| it.modifiers.alt)
        {
            return None;
        }
        ctx.input(|input| input.pointer.press_origin())
    }

    /// Where the left button was clicked in this frame.
    pub fn click(&self) -> Option<Pos2> {
        if !self.response.clicked_by(PointerButton::Primary) {
            return None;
        }
        self.response.interact_pointer_pos()
    }

    /// Where the right button was clicked in this frame, if not to fly.
    pub fn menu_click(&self) -> Option<Pos2> {
        let response = &self.response;
        let flight = response
            .ctx
            .data(|data| data.get_temp::<HasFlown>(response.id));
        if !response.secondary_clicked() || flight.is_some() {
            return None;
        }
        response.interact_pointer_pos()
    }

    pub fn context_menu(&self, items: impl FnOnce(&mut Ui)) {
        let ends_flight = self.response.secondary_clicked() && self.menu_click().is_none();
        if !ends_flight {
            self.response.context_menu(items);
        }
    }

    /// A line over everything, whatever is in front of it. Returns its ends on screen.
    pub fn line(&self, a: Vec3, b: Vec3, stroke: impl Into<Stroke>) -> Option<[Pos2; 2]> {
        let ends = self.lens.project_line(a, b)?.map(|end| self.on_screen(end));
        self.painter.line_segment(ends, stroke);
        Some(ends)
    }

    /// How long the latest timed scene took to draw.
    pub fn draw_secs() -> Option<f32> {
        RENDERER.with_borrow(|renderer| renderer.as_ref()?.as_ref().ok()?.draw_secs())
    }

    /// From now on, tags give way to what has been painted before them, and all to the pinned ones.
    pub fn keep_labels_apart(&self) {
        // Pinned labels may be painted last, so they are known from the frame before.
        let ctx = &self.response.ctx;
        let pinned = ctx.data_mut(|data| data.remove_temp::<Pinned>(self.response.id));
        let mut pinned = pinned.unwrap_or_default().0;
        pinned.push(Rect::from_center_size(
            self.compass_centre(),
            egui::Vec2::splat(64.0),
        ));
        self.layout
            .replace(Some(Layout::new(self.response.rect, pinned)));
    }

    /// Keeps tags off `rect`, if it is free. Returns whether it was.
    pub fn take_room(&self, rect: Rect) -> bool {
        let is_free = self
            .layout
            .borrow()
            .as_ref()
            .is_none_or(|it| it.is_free(rect));
        if is_free {
            self.keep_clear(rect);
        }
        is_free
    }

    /// Keeps tags off `rect`.
    pub fn keep_clear(&self, rect: Rect) {
        if let Some(layout) = &mut *self.layout.borrow_mut() {
            layout.take_for_mark(rect);
        }
    }

    /// Paints text on a plate, wherever `place` puts the plate that it is given.
    fn plate(
        &self,
        ui: &Ui,
        (at, align): (Pos2, Align2),
        text: &str,
        color: Color32,
        place: impl FnOnce(Rect) -> Option<Rect>,
    ) -> Option<Rect> {
        // The hues are chosen for a dark ground.
        let color = if ui.visuals().dark_mode {
            color
        } else {
            color.lerp_to_gamma(Color32::BLACK, 0.35)
        };
        let galley = self.painter.layout(
            text.to_owned(),
            theme::small(),
            color,
            (self.response.rect.width() - 28.0).max(40.0),
        );
        let plate = place(align.anchor_size(at, galley.size() + vec2(10.0, 4.0)))?;

        self.painter
            .rect_filled(plate, theme::RADIUS, tokens(ui).chrome.gamma_multiply(0.85));
        self.painter
            .galley(plate.min + vec2(5.0, 2.0), galley, color);
        Some(plate)
    }

    /// The tag of a point that is in view stays in view whole.
    fn kept_in_view(&self, at: Pos2, plate: Rect) -> Rect {
        let view = self.response.rect;
        if !view.contains(at) {
            return plate;
        }
        let shift = (view.left() - plate.left()).max(0.0) + (view.right() - plate.right()).min(0.0);
        plate.translate(vec2(shift, 0.0))
    }

    /// Text on a plate, so that it reads against any scene.
    pub fn tag(&self, ui: &Ui, at: Pos2, align: Align2, text: &str, color: Color32) -> Rect {
        let place = |wanted| {
            let wanted = self.kept_in_view(at, wanted);
            let mut layout = self.layout.borrow_mut();
            Some(
                layout
                    .as_mut()
                    .map_or(wanted, |it| it.insist_on_label(wanted)),
            )
        };
        let plate = self.plate(ui, (at, align), text, color, place);
        plate.unwrap_or(Rect::NOTHING)
    }

    /// A tag that is left out unless it fits in the view, at most `rows` from its place.
    pub fn spare_tag(
        &self,
        ui: &Ui,
        anchor: (Pos2, Align2),
        text: &str,
        color: Color32,
        rows: u8,
    ) -> Option<Rect> {
        self.plate(ui, anchor, text, color, |wanted| {
            let mut layout = self.layout.borrow_mut();
            layout
                .as_mut()
                .map_or(Some(wanted), |it| it.take_for_label(wanted, rows))
        })
    }

    /// A tag that has a place of its own in the view, which all else keeps off.
    pub fn pinned_tag(&self, ui: &Ui, at: Pos2, align: Align2, text: &str, color: Color32) -> Rect {
        let plate = self.plate(ui, (at, align), text, color, Some);
        if self.layout.borrow().is_some() {
            ui.data_mut(|data| {
                let pinned = data.get_temp_mut_or_default::<Pinned>(self.response.id);
                pinned.0.extend(plate);
            });
        }
        plate.unwrap_or(Rect::NOTHING)
    }

    /// Lets a screen reader find what is painted in `area`.
    pub fn name(&self, ui: &Ui, area: Rect, name: &str) {
        let id = ui.id().with((area.left() as i32, area.top() as i32, name));
        widgets::name(&ui.interact(area, id, Sense::hover()), name);
    }

    /// A tag that a screen reader can find.
    pub fn caption(&self, ui: &Ui, at: Pos2, align: Align2, text: &str, color: Color32) -> Rect {
        let plate = self.tag(ui, at, align, text, color);
        self.name(ui, plate, text);
        plate
    }

    /// Says in the corner what the mouse does now.
    pub fn hint(&self, ui: &Ui, text: &str) {
        self.pinned_tag(
            ui,
            self.response.rect.left_bottom() + vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            text,
            tokens(ui).muted,
        );
    }

    pub fn compass_centre(&self) -> Pos2 {
        self.response.rect.right_top() + vec2(-38.0, 38.0)
    }

    pub fn grid(&self, ui: &Ui, spacing: f32, reach: f32, axis_colors: [Color32; 3]) -> Grid {
        Grid {
            spacing,
            period: 10.0,
            reach,
            color: rgb(tokens(ui).faint).extend(0.3),
            axis_colors: axis_colors.map(rgb),
        }
    }

    /// Draws the scene, under whatever has been painted over it.
    pub fn draw(&self, ui: &Ui, batches: Vec<Batch>, grid: Option<Grid>, is_timed: bool) {
        let tokens = tokens(ui);
        let background = match self.floor {
            Some(_) => tokens.backdrop,
            None => [tokens.raised, tokens.sunken],
        };
        let list = Arc::new(DrawList {
            lens: self.lens,
            background: background.map(rgb),
            grid,
            floor: self.floor,
            batches,
            lighting: self.lighting.clone(),
            is_graded: self.is_graded,
            clock_secs: self.clock_secs,
            is_timed,
        });
        let frame = ui.cumulative_frame_nr();
        let ctx = ui.ctx().clone();
        let callback = egui_glow::CallbackFn::new(move |info, painter| {
            render(&ctx, &list, frame, &info, painter);
        });
        self.painter.set(
            self.scene,
            egui::PaintCallback {
                rect: self.response.rect,
                callback: Arc::new(callback),
            },
        );

        let failure = RENDERER.with_borrow(|renderer| renderer.as_ref()?.as_ref().err().cloned());
        if let Some(cause) = failure.or(DRAW_FAULT.take()) {
            self.tag(
                ui,
                self.response.rect.center(),
                Align2::CENTER_CENTER,
                &format!("OpenGL cannot draw the scene: {cause}"),
                tokens.error,
            );
        }
    }
}

/// Runs in the paint callback, where the GL context is current.
fn render(
    ctx: &egui::Context,
    list: &Arc<DrawList>,
    frame: u64,
    info: &egui::PaintCallbackInfo,
    painter: &egui_glow::Painter,
) {
    let edges = |pixels: egui::epaint::ViewportInPixels| {
        [
            pixels.left_px,
            pixels.from_bottom_px,
            pixels.width_px,
            pixels.height_px,
        ]
    };
    let area = edges(info.viewport_in_pixels());
    let clip = edges(info.clip_rect_in_pixels());

    RENDERER.with_borrow_mut(|renderer| {
        let create = || Renderer::new(painter.gl().clone()).map_err(|error| error.to_string());
        let slot = renderer.get_or_insert_with(|| {
            ManuallyDrop::new(job::contain(create).unwrap_or_else(|fault| Err(fault.0)))
        });
        if let Ok(renderer) = &mut **slot {
            renderer.begin_frame(frame);
            // A fault may lie in this scene alone, so the renderer stays for the next.
            let drawn = job::contain(|| renderer.draw(list, area, clip, info.screen_size_px));
            if renderer.is_rough() && matches!(drawn, Ok(Ok(()))) {
                ctx.request_repaint();
            }
            DRAW_FAULT.set(match drawn {
                Ok(drawn) => drawn.err().map(|fault| fault.to_string()),
                Err(fault) => Some(fault.0),
            });
        }
    });
}

/// Where a view's pinned tags were painted.
#[derive(Clone, Default)]
struct Pinned(Vec<Rect>);

/// Marks a view whose camera has flown since the right button went down, so that its release opens no menu.
#[derive(Clone)]
struct HasFlown;

fn steer(ui: &Ui, response: &Response, camera: &mut Camera, surface: impl Fn(Ray) -> Option<Vec3>) {
    if ui.input(|input| input.pointer.secondary_pressed()) {
        ui.data_mut(|data| data.remove::<HasFlown>(response.id));
    }

    let rect = response.rect;
    let drag = glam2(response.drag_delta());
    let modifiers = ui.input(|input| input.modifiers);
    let is_flying =
        ui.input(|input| input.pointer.secondary_down()) && response.is_pointer_button_down_on();
    let is_left_drag = response.dragged_by(PointerButton::Primary);
    let is_steered = response.dragged() && (modifiers.alt || !is_left_drag);
    let is_orbited = response.dragged_by(PointerButton::Middle) || (modifiers.alt && is_left_drag);
    if (camera.is_flat && is_steered) || (is_orbited && modifiers.shift) {
        camera.pan(drag, rect.height());
    } else if is_orbited {
        camera.orbit(drag);
    } else if is_flying {
        camera.look(drag);
        fly(ui, response, camera);
    }

    zoom(ui, rect, camera, surface);
}

/// 1 while only `more` is held, -1 while only `less` is, and otherwise 0.
pub(crate) fn key_axis(ui: &Ui, more: Key, less: Key) -> f32 {
    match (keys::is_held(ui, more), keys::is_held(ui, less)) {
        (true, false) => 1.0,
        (false, true) => -1.0,
        _ => 0.0,
    }
}

fn fly(ui: &Ui, response: &Response, camera: &mut Camera) {
    let direction = Vec3::new(
        key_axis(ui, Key::D, Key::A),
        key_axis(ui, Key::E, Key::Q),
        key_axis(ui, Key::W, Key::S),
    );
    if direction == Vec3::ZERO {
        return;
    }

    let is_fast = ui.input(|input| input.modifiers.shift);
    let speed = camera.distance.clamp(3.0, 60.0) * if is_fast { 3.0 } else { 1.0 };
    let secs = ui.input(|input| input.stable_dt).min(0.1);
    camera.fly(direction.normalize() * speed * secs);
    ui.data_mut(|data| data.insert_temp(response.id, HasFlown));
    ui.request_repaint();
}

/// The wheel and a pinch zoom toward what is under the pointer.
fn zoom(ui: &Ui, rect: Rect, camera: &mut Camera, surface: impl Fn(Ray) -> Option<Vec3>) {
    let factor =
        ui.input(|input| (-input.smooth_scroll_delta.y * 0.004).exp() / input.zoom_delta());
    if factor != 1.0
        && ui.rect_contains_pointer(rect)
        && let Some(pointer) = ui.pointer_latest_pos()
    {
        let lens = camera.lens(glam2(rect.size()));
        let ray = lens.ray(glam2(pointer - rect.min));
        camera.zoom(surface(ray).unwrap_or(ray.at(camera.distance)), factor);
    }
}
