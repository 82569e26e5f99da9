// Enum values pass between C, C++ and the engine by their numbers, so their definitions must agree.

#include "api/world/state.h"
#include "stillpoint/origin.h"
#include "stillpoint/stillpoint_content.h"
#include "stillpoint/stillpoint_physics.h"
#include "world/query/casts.h"

namespace stillpoint {

static_assert(all_have_number(STILLPOINT_ABOVE_SURFACE, Above::surface));
static_assert(all_have_number(STILLPOINT_ABOVE_SEA, Above::sea));
static_assert(all_have_number(STILLPOINT_ABOVE_DATUM, Above::datum));
static_assert(all_have_number(STILLPOINT_ABOVE_GROUND, Above::ground));

static_assert(all_have_number(STILLPOINT_SAND, SurfaceType::sand));
static_assert(all_have_number(STILLPOINT_GRASS, SurfaceType::grass));
static_assert(all_have_number(STILLPOINT_FOREST, SurfaceType::forest));
static_assert(all_have_number(STILLPOINT_SNOW, SurfaceType::snow));
static_assert(all_have_number(STILLPOINT_SOIL, SurfaceType::soil));
static_assert(all_have_number(STILLPOINT_ROCK, SurfaceType::rock));

static_assert(all_have_number(STILLPOINT_BOULDER, ScatterKind::rock));
static_assert(all_have_number(STILLPOINT_CONIFER, ScatterKind::conifer));
static_assert(all_have_number(STILLPOINT_BROADLEAF, ScatterKind::broadleaf));
static_assert(all_have_number(STILLPOINT_BUSH, ScatterKind::bush));
static_assert(all_have_number(STILLPOINT_PALM, ScatterKind::palm));
static_assert(all_have_number(STILLPOINT_SCRUB, ScatterKind::scrub));
static_assert(all_have_number(STILLPOINT_CACTUS, ScatterKind::cactus));
static_assert(all_have_number(STILLPOINT_ACACIA, ScatterKind::acacia));
static_assert(all_have_number(STILLPOINT_BIRCH, ScatterKind::birch));
static_assert(all_have_number(STILLPOINT_KAPOK, ScatterKind::kapok));
static_assert(all_have_number(STILLPOINT_OAK, ScatterKind::oak));
static_assert(all_have_number(STILLPOINT_PINE, ScatterKind::pine));
static_assert(all_have_number(STILLPOINT_SPRUCE, ScatterKind::spruce));
static_assert(all_have_number(STILLPOINT_MODEL, ScatterKind::model));

static_assert(all_have_number(STILLPOINT_EDIT_FLATTEN, EditKind::flatten));
static_assert(all_have_number(STILLPOINT_EDIT_BRUSH, EditKind::brush));
static_assert(all_have_number(STILLPOINT_EDIT_CLEARING, EditKind::clearing));

static_assert(all_have_number(STILLPOINT_HIT_NOTHING, Hit::What::nothing, engine::CastHit::What::nothing));
static_assert(all_have_number(STILLPOINT_HIT_GROUND, Hit::What::ground, engine::CastHit::What::ground));
static_assert(all_have_number(STILLPOINT_HIT_SEA, Hit::What::sea, engine::CastHit::What::sea));
static_assert(all_have_number(STILLPOINT_HIT_OBJECT, Hit::What::object, engine::CastHit::What::object));
static_assert(all_have_number(STILLPOINT_HIT_SCATTER, Hit::What::scatter, engine::CastHit::What::scatter));

static_assert(all_have_number(STILLPOINT_FIXED, Mobility::fixed, engine::Mobility::fixed));
static_assert(all_have_number(STILLPOINT_KINEMATIC, Mobility::kinematic, engine::Mobility::kinematic));
static_assert(all_have_number(STILLPOINT_DYNAMIC, Mobility::dynamic, engine::Mobility::dynamic));
static_assert(all_have_number(STILLPOINT_WALKER, Mobility::walker, engine::Mobility::walker));
static_assert(all_have_number(STILLPOINT_FLYER, Mobility::flyer, engine::Mobility::flyer));
static_assert(all_have_number(STILLPOINT_AUTOMATIC_MOBILITY, Mobility::automatic));

static_assert(all_have_number(STILLPOINT_SPHERE, Form::sphere));
static_assert(all_have_number(STILLPOINT_BOX, Form::box));
static_assert(all_have_number(STILLPOINT_CAPSULE, Form::capsule));
static_assert(all_have_number(STILLPOINT_AUTOMATIC_FORM, Form::automatic));
static_assert(all_have_number(STILLPOINT_CYLINDER, Form::cylinder));
static_assert(all_have_number(STILLPOINT_HULL, Form::hull));
static_assert(all_have_number(STILLPOINT_MESH, Form::mesh));
static_assert(all_have_number(STILLPOINT_COMPOUND, Form::compound));
static_assert(all_have_number(STILLPOINT_ANY_MEDIUM, Medium::any));
static_assert(all_have_number(STILLPOINT_IN_AIR, Medium::air));
static_assert(all_have_number(STILLPOINT_IN_WATER, Medium::water));
static_assert(all_have_number(STILLPOINT_FIXED_JOINT, JointKind::fixed));
static_assert(all_have_number(STILLPOINT_HINGE, JointKind::hinge));
static_assert(all_have_number(STILLPOINT_BALL_JOINT, JointKind::ball));
static_assert(all_have_number(STILLPOINT_SLIDER, JointKind::slider));
static_assert(all_have_number(STILLPOINT_SPRING, JointKind::spring));

static_assert(all_have_number(STILLPOINT_FOOTING_NONE, Footing::none));
static_assert(all_have_number(STILLPOINT_STANDING, Footing::standing));
static_assert(all_have_number(STILLPOINT_SLIDING, Footing::sliding));
static_assert(all_have_number(STILLPOINT_SWIMMING, Footing::swimming));

static_assert(all_have_number(STILLPOINT_Z_UP_RIGHT_HANDED, HostAxes::Layout::z_up_right_handed));
static_assert(all_have_number(STILLPOINT_Y_UP_RIGHT_HANDED, HostAxes::Layout::y_up_right_handed));
static_assert(all_have_number(STILLPOINT_Y_UP_LEFT_HANDED, HostAxes::Layout::y_up_left_handed));
static_assert(all_have_number(STILLPOINT_Z_UP_LEFT_HANDED, HostAxes::Layout::z_up_left_handed));

}  // namespace stillpoint
