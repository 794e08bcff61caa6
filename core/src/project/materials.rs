//! From the name that a surface gives to the pictures that the game draws on it.

use super::Files;
use crate::base::FileId;
use crate::schema::Namespace;

/// What the game has loaded of a material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BakedMaterial {
    /// The `.ozmat`.
    pub file: FileId,
    /// Takes the place of the surface's texture.
    pub diffuse: Option<FileId>,
    pub normal: Option<FileId>,
    pub emissive: Option<FileId>,
    pub normal_strength: f32,
}

impl Files {
    /// The material that `material=` selects with this name: the last one read that has any picture.
    pub fn material(&self, name: &str) -> Option<BakedMaterial> {
        let definitions = self.index().definitions(Namespace::Material, name);
        definitions
            .iter()
            .rev()
            .find_map(|definition| self.material_in(definition.file))
    }

    /// `None` unless the file is a material that the game accepts, and one of its pictures is there.
    pub fn material_in(&self, file: FileId) -> Option<BakedMaterial> {
        let document = self.get(file)?;
        let material = document.material().filter(|it| !it.is_rejected())?;
        let pictures = material
            .baked_paths()
            .map(|path| self.find_asset(document, path?));
        let [diffuse, normal, emissive] = pictures;
        pictures.iter().any(Option::is_some).then(|| BakedMaterial {
            file,
            diffuse,
            normal,
            emissive,
            normal_strength: material.normal_strength(),
        })
    }
}
