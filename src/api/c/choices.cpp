// A choice passes between C, C++ and the engine as its number, so the three must agree.

#include "api/world/state.h"
#include "stillpoint/origin.h"
#include "stillpoint/stillpoint.h"
#include "world/query/casts.h"

namespace stillpoint {

static_assert(numbered(STILLPOINT_ABOVE_SURFACE, Above::surface, engine::Above::surface));
static_assert(numbered(STILLPOINT_ABOVE_SEA, Above::sea, engine::Above::sea));
static_assert(numbered(STILLPOINT_ABOVE_DATUM, Above::datum, engine::Above::datum));
static_assert(numbered(STILLPOINT_ABOVE_GROUND, Above::ground, engine::Above::ground));

static_assert(numbered(STILLPOINT_SAND, SurfaceType::sand, engine::SurfaceType::sand));
static_assert(numbered(STILLPOINT_GRASS, SurfaceType::grass, engine::SurfaceType::grass));
static_assert(numbered(STILLPOINT_FOREST, SurfaceType::forest, engine::SurfaceType::forest));
static_assert(numbered(STILLPOINT_SNOW, SurfaceType::snow, engine::SurfaceType::snow));
static_assert(numbered(STILLPOINT_SOIL, SurfaceType::soil, engine::SurfaceType::soil));
static_assert(numbered(STILLPOINT_ROCK, SurfaceType::rock, engine::SurfaceType::rock));

static_assert(numbered(STILLPOINT_BOULDER, ScatterKind::rock, engine::ScatterKind::rock));
static_assert(numbered(STILLPOINT_CONIFER, ScatterKind::conifer, engine::ScatterKind::conifer));
static_assert(numbered(STILLPOINT_BROADLEAF, ScatterKind::broadleaf, engine::ScatterKind::broadleaf));
static_assert(numbered(STILLPOINT_BUSH, ScatterKind::bush, engine::ScatterKind::bush));

static_assert(numbered(STILLPOINT_HIT_NOTHING, Hit::What::nothing, engine::CastHit::What::nothing));
static_assert(numbered(STILLPOINT_HIT_GROUND, Hit::What::ground, engine::CastHit::What::ground));
static_assert(numbered(STILLPOINT_HIT_SEA, Hit::What::sea, engine::CastHit::What::sea));
static_assert(numbered(STILLPOINT_HIT_OBJECT, Hit::What::object, engine::CastHit::What::object));
static_assert(numbered(STILLPOINT_HIT_SCATTER, Hit::What::scatter, engine::CastHit::What::scatter));

static_assert(numbered(STILLPOINT_FIXED, Mobility::fixed, engine::Mobility::fixed));
static_assert(numbered(STILLPOINT_KINEMATIC, Mobility::kinematic, engine::Mobility::kinematic));
static_assert(numbered(STILLPOINT_DYNAMIC, Mobility::dynamic, engine::Mobility::dynamic));
static_assert(numbered(STILLPOINT_WALKER, Mobility::walker, engine::Mobility::walker));
static_assert(numbered(STILLPOINT_FLYER, Mobility::flyer, engine::Mobility::flyer));
static_assert(numbered(STILLPOINT_AUTOMATIC_MOBILITY, Mobility::automatic));

static_assert(numbered(STILLPOINT_SPHERE, Form::sphere, engine::Form::sphere));
static_assert(numbered(STILLPOINT_BOX, Form::box, engine::Form::box));
static_assert(numbered(STILLPOINT_CAPSULE, Form::capsule, engine::Form::capsule));
static_assert(numbered(STILLPOINT_AUTOMATIC_FORM, Form::automatic));

static_assert(numbered(STILLPOINT_FOOTING_NONE, Footing::none, engine::Footing::none));
static_assert(numbered(STILLPOINT_STANDING, Footing::standing, engine::Footing::standing));
static_assert(numbered(STILLPOINT_SLIDING, Footing::sliding, engine::Footing::sliding));

static_assert(numbered(STILLPOINT_Z_UP_RIGHT_HANDED, HostAxes::Layout::z_up_right_handed));
static_assert(numbered(STILLPOINT_Y_UP_RIGHT_HANDED, HostAxes::Layout::y_up_right_handed));
static_assert(numbered(STILLPOINT_Y_UP_LEFT_HANDED, HostAxes::Layout::y_up_left_handed));
static_assert(numbered(STILLPOINT_Z_UP_LEFT_HANDED, HostAxes::Layout::z_up_left_handed));

}  // namespace stillpoint
