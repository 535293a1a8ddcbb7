/* cushionlab: the billiards engine, for C. See docs/embedding.md. MIT licence.
 *
 * Units are SI. The origin is the table's centre on the slate, x runs along its length and z is up.
 *
 * Set the `size` of every struct that you pass to its sizeof. Structs and the table grow only by appending, so a newer
 * library serves an older caller. Each function that can fail returns a CL_ status, and then changes nothing.
 * Pointers must be null or valid. Scenes and runs may be read from many threads at once.
 */
#ifndef CUSHIONLAB_H
#define CUSHIONLAB_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CL_VERSION 1
#define CL_ID_BYTES 257

enum {
    CL_OK,
    CL_NULL,     /* A pointer was null. */
    CL_SHORT,    /* A struct's size is less than that of its first version. */
    CL_INDEX,    /* There is no such ball, event or segment. */
    CL_INVALID,  /* A name, file or value was refused. */
    CL_INTERNAL  /* A fault in the library; please report it. */
};

/* Later versions may add to these three lists. */
enum {
    CL_STRIKE, CL_BALL, CL_CUSHION, CL_JAW, CL_SLATE, CL_POCKET, CL_LEAVE, CL_FALL, CL_ADJUST, CL_ROLL, CL_SPIN, CL_REST,
    CL_EDGE, CL_BACK
};
enum { CL_SLIDING, CL_ROLLING, CL_SPINNING, CL_AIRBORNE, CL_RESTING, CL_POCKETED, CL_OFF_TABLE };
enum { CL_AT_REST, CL_TIME_LIMIT, CL_EVENT_LIMIT, CL_SEGMENT_LIMIT, CL_NON_FINITE };

typedef struct ClScene ClScene;
typedef struct ClRun ClRun;

/* A stroke, as `strike` in a scene file. */
typedef struct {
    uint32_t size, ball;
    double speed, aim_deg, side, top, elevation_deg, roll, roll_deg;
} ClStrike;

/* A stroke in whole numbers. */
typedef struct {
    uint32_t size, ball;
    int32_t dx, dy, power, sx, sy, tx, ty, spin;
} ClShot;

typedef struct {
    uint32_t size, ending, alarms, balls, events, segments;
    uint64_t digest; /* `cushionlab run` prints it as 16 hex digits. */
    double duration;
} ClSummary;

typedef struct {
    uint32_t size, kind, ball;
    int32_t other; /* The second ball, or -1. */
    double time, normal[3], normal_impulse, tangential_impulse, loss;
    int32_t pocket; /* The pocket that the ball fell in, or -1. */
    int32_t reserved;
} ClEvent;

/* One ball from `time` until its next segment, at constant acceleration. */
typedef struct {
    uint32_t size, ball, state;
    uint32_t held; /* Unless this is 1, spin[2] stops at zero instead of reversing. */
    double time, position[3], velocity[3], spin[3], acceleration[3], spin_rate[3];
} ClSegment;

/* Where a ball ends. */
typedef struct {
    uint32_t size, state;
    double position[3];
    int32_t steps[2]; /* For a ball in play: its place in the nearest legal layout, in steps of 10 micrometres. */
    int32_t pocket;   /* The pocket that it fell in, or -1. */
    int32_t reserved;
} ClRest;

/* One cushion impact, with x along the cushion and y into it. Velocity and spin are replaced by the rebound's.
 * The ball arrives on the cloth, so velocity[2] is not read. */
typedef struct {
    uint32_t size, reserved;
    double velocity[3], spin[3], normal_impulse, tangential_impulse;
} ClImpact;

typedef struct {
    uint32_t size, version, physics_version, reserved;

    /* Why this thread's last call failed. It is valid until the thread's next call. */
    const char *(*last_error)(void);

    /* A preset gives an empty table. Either may be a built-in name, a path, or the JSON text itself. */
    int32_t (*load_preset)(const char *source, ClScene **scene);
    int32_t (*load_scene)(const char *source, ClScene **scene);
    void (*free_scene)(ClScene *scene);
    /* `cushionlab params` lists the keys. */
    int32_t (*set_number)(ClScene *scene, const char *key, double value);
    int32_t (*set_text)(ClScene *scene, const char *key, const char *value);
    int32_t (*get_number)(const ClScene *scene, const char *key, double *value);
    /* Balls are numbered from 0, in order and with no gaps. Divide steps by 100000.0 for metres. */
    int32_t (*add_ball)(ClScene *scene, const char *id, double x, double y);
    int32_t (*move_ball)(ClScene *scene, const char *id, double x, double y);
    int32_t (*remove_ball)(ClScene *scene, const char *id);
    int32_t (*find_ball)(const ClScene *scene, const char *id, uint32_t *ball);
    int32_t (*ball_id)(const ClScene *scene, uint32_t ball, char id[CL_ID_BYTES]);

    /* Simulates the scene as it stands, or with another stroke. The scene is left as it was. */
    int32_t (*simulate)(const ClScene *scene, ClRun **run);
    int32_t (*strike)(const ClScene *scene, const ClStrike *strike, ClRun **run);
    int32_t (*shoot)(const ClScene *scene, const ClShot *shot, ClRun **run);
    void (*free_run)(ClRun *run);

    int32_t (*summary)(const ClRun *run, ClSummary *summary);
    int32_t (*event)(const ClRun *run, uint32_t index, ClEvent *event);
    int32_t (*segment)(const ClRun *run, uint32_t index, ClSegment *segment);
    /* A ball at any time, as a segment that starts then. */
    int32_t (*ball_at)(const ClRun *run, uint32_t ball, double time, ClSegment *segment);
    int32_t (*rest)(const ClRun *run, uint32_t ball, ClRest *rest);
    /* A new scene with the balls still in play at their `steps`, numbered afresh, and no stroke or adjust line. */
    int32_t (*next_scene)(const ClRun *run, ClScene **scene);

    /* Under the scene's constants, for a ball on the cloth, before the slate acts. */
    int32_t (*cushion_impact)(const ClScene *scene, ClImpact *impact);

    /* What follows was appended. With a library that may be older, check that `size` is at least sizeof(ClApi). */

    /* Writes the run and its scene as a recording, all or nothing, for a bug report. The note may be null. */
    int32_t (*save_recording)(const ClRun *run, const char *path, const char *note);
} ClApi;

/* Pass CL_VERSION. The result is null if the library is older than that. */
const ClApi *cushionlab_api(uint32_t version);

#ifdef __cplusplus
}
#endif

#endif
