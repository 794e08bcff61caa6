//! The pictures of one world at their own sizes.
//!
//! A project keeps only a small square of each picture, which is enough for checks and thumbnails.
//! The whole pictures are large, so they last only as long as a view shows their world.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::FileId;
use crate::base::job::Progress;
use crate::media::picture::Pixels;
use crate::media::texture::{PixelBudget, Texture};
use crate::project::Files;
use crate::project::disk::read_asset;

/// With their mipmaps, these take about 850 MB.
const MAX_PIXELS: usize = 160_000_000;

#[derive(Clone, Default)]
pub struct Textures {
    /// By the address of the picture's square, which holds while the square is kept here.
    by_square: BTreeMap<usize, (Pixels, Arc<Texture>)>,
}

fn address(square: &Pixels) -> usize {
    Arc::as_ptr(square).addr()
}

impl Textures {
    /// The textures of `pictures`, decoding those that `self` lacks. This can take long.
    pub(super) fn renewed(&self, files: &Files, pictures: &[FileId], progress: &Progress) -> Self {
        let mut renewed = Self::default();
        let mut budget = PixelBudget(MAX_PIXELS);
        let mut lacking = Vec::new();
        for &file in pictures {
            let Some(square) = files.load(file).ok().and_then(|asset| asset.picture()) else {
                continue;
            };
            match self.by_square.get(&address(square)) {
                Some((_, texture)) => {
                    budget.spend(texture.pixel_count());
                    renewed.insert(square, texture.clone());
                }
                None => lacking.push((file, square)),
            }
        }

        for (file, square) in lacking {
            if progress.go_on().is_err() {
                break;
            }
            let bytes = read_asset(files, file).ok();
            let whole = bytes.and_then(|bytes| Texture::decode(&bytes, &mut budget).ok());
            // The file may have gone since its square was made.
            let texture = whole.unwrap_or_else(|| Texture::of_square(square));
            renewed.insert(square, Arc::new(texture));
        }
        renewed
    }

    fn insert(&mut self, square: &Pixels, texture: Arc<Texture>) {
        self.by_square
            .insert(address(square), (square.clone(), texture));
    }

    pub(super) fn has(&self, square: &Pixels) -> bool {
        self.by_square.contains_key(&address(square))
    }

    /// The whole picture that `square` was made from, or else the square itself.
    pub fn of(&self, square: &Pixels) -> Arc<Texture> {
        match self.by_square.get(&address(square)) {
            Some((_, texture)) => texture.clone(),
            None => Arc::new(Texture::of_square(square)),
        }
    }

    /// How many are smaller than their files' pictures, because the rest fill the memory allowed.
    pub fn reduced_count(&self) -> usize {
        let textures = self.by_square.values();
        textures.filter(|(_, texture)| texture.is_reduced()).count()
    }
}
