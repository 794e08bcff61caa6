//! What happens when a row of the rig tree or a piece of the shelf is dropped on an element.

use ozforge_core::monster::{Element, Physique, Piece, Site};

use crate::View;
use crate::state::Stage;

/// An element that is part of the selection stands for all of it.
fn with_selection(view: &View<'_>, stage: &Stage, element: Element) -> Vec<Element> {
    let selected = stage.elements(view.selection());
    if selected.contains(&element) {
        selected
    } else {
        vec![element]
    }
}

/// A material paints a part or a joint's parts. Anything else hangs on a joint, or takes the place of its like.
pub(super) fn drop_element(view: &mut View<'_>, stage: &Stage, dropped: Element, onto: Element) {
    match (dropped, onto) {
        _ if dropped == onto => {}
        (Element::Material(material), Element::Part(_) | Element::Joint(_)) => {
            let painted = with_selection(view, stage, onto);
            view.change_monster("Paint", move |monster| {
                monster.paint(&painted, material)?;
                Ok(None)
            });
        }
        (_, Element::Joint(parent)) => {
            let mut moved = with_selection(view, stage, dropped);
            moved.retain(|&it| it != onto);
            view.change_monster("Reparent", move |monster| {
                for element in monster.outermost(&moved) {
                    monster.reparent(element, parent)?;
                }
                Ok((moved.len() == 1).then_some(dropped))
            });
        }
        _ => view.change_monster("Reorder", move |monster| {
            monster.reorder(dropped, onto).map(Some)
        }),
    }
}

/// The site of the joint that an element is or hangs on.
pub(super) fn site_of(stage: &Stage, element: Element) -> Option<Site> {
    let monster = stage.monster();
    monster
        .joint_index(monster.joint_of(element)?)
        .map(Site::on)
}

/// Puts the piece on each site, or with none where it suits the body.
pub(super) fn attach(view: &mut View<'_>, piece: Piece, sites: Vec<Site>) {
    view.change_monster(format!("Add {}", piece.name), move |monster| {
        let mut sites: Vec<Option<Site>> = sites.into_iter().map(Some).collect();
        if sites.is_empty() {
            sites.push(None);
        }

        for site in sites {
            Physique::of_monster(monster).attach(monster, piece, site)?;
        }
        // The selection stays, so that the next click means the same joint.
        Ok(None)
    });
}
