/* Plays the opening shot of three-cushion through the C interface, and prints its digest. `.ci/c-interface` runs it. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cushionlab.h"

#define CHECK(claim) \
    if (!(claim)) fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #claim, cl->last_error()), exit(1)

static const ClApi *cl;

static void print_digest(const ClRun *run) {
    ClSummary summary = {.size = sizeof summary};
    CHECK(cl->summary(run, &summary) == CL_OK && summary.ending == CL_AT_REST && summary.alarms == 0);
    printf("%016" PRIx64 "\n", summary.digest);
}

static void read_results(const ClRun *run) {
    ClSummary summary = {.size = sizeof summary};
    ClEvent event = {.size = sizeof event};
    ClSegment segment = {.size = sizeof segment};
    ClRest rest = {.size = sizeof rest};
    ClScene *next;
    int cushions = 0;
    CHECK(cl->summary(run, &summary) == CL_OK && summary.balls == 3);
    for (uint32_t index = 0; index < summary.events; index++) {
        CHECK(cl->event(run, index, &event) == CL_OK && (event.kind == CL_BALL) == (event.other >= 0));
        cushions += event.kind == CL_CUSHION && event.ball == 0 && event.normal_impulse > 0;
    }
    CHECK(cushions >= 3 && event.kind == CL_REST && event.time == summary.duration && event.pocket == -1);
    CHECK(cl->event(run, summary.events, &event) == CL_INDEX);
    CHECK(cl->segment(run, 2, &segment) == CL_OK && segment.state == CL_RESTING && segment.position[0] == 0.71);
    CHECK(cl->ball_at(run, 0, 0.0, &segment) == CL_OK && segment.state == CL_SLIDING && segment.position[0] == -0.71);
    double x = segment.position[0] + 0.1 * segment.velocity[0] + 0.005 * segment.acceleration[0];
    CHECK(cl->ball_at(run, 0, 0.1, &segment) == CL_OK && fabs(segment.position[0] - x) < 1e-12);
    CHECK(cl->rest(run, 2, &rest) == CL_OK && rest.state == CL_RESTING && rest.pocket == -1);
    CHECK(rest.steps[1] == lround(rest.position[1] * 1e5));
    CHECK(cl->next_scene(run, &next) == CL_OK);
    char id[CL_ID_BYTES];
    CHECK(cl->move_ball(next, "red", 0.25, 0.0) == CL_OK && cl->remove_ball(next, "yellow") == CL_OK);
    CHECK(cl->get_number(next, "balls.red.x", &x) == CL_OK && x == 0.25);
    CHECK(cl->ball_id(next, 1, id) == CL_OK && !strcmp(id, "red") && cl->ball_id(next, 2, id) == CL_INDEX);
    cl->free_scene(next);
}

static void misuse(ClScene *scene, const ClRun *run) {
    ClRun *none = NULL;
    ClStrike strike = {.size = sizeof strike - 1};
    struct { ClSummary known; double appended; } newer = {{.size = sizeof newer}, 7.0};
    CHECK(cushionlab_api(CL_VERSION + 1) == NULL);
    CHECK(cl->strike(scene, &strike, &none) == CL_SHORT);
    CHECK(cl->strike(scene, NULL, &none) == CL_NULL && cl->simulate(NULL, &none) == CL_NULL);
    CHECK(cl->simulate(scene, NULL) == CL_NULL && cl->set_number(scene, NULL, 1) == CL_NULL);
    strike = (ClStrike){.size = sizeof strike, .speed = NAN};
    CHECK(cl->strike(scene, &strike, &none) == CL_INVALID && none == NULL);
    CHECK(cl->set_number(scene, "cloth.roll_fricton", 0.01) == CL_INVALID && strstr(cl->last_error(), "roll_friction"));
    CHECK(cl->add_ball(scene, "lost", NAN, 0) == CL_INVALID && cl->add_ball(scene, "\xff", 0, 0.5) == CL_INVALID);
    CHECK(cl->summary(run, &newer.known) == CL_OK && newer.known.size == sizeof newer && newer.appended == 7.0);
    cl->free_run(NULL);
}

int main(void) {
    ClScene *scene;
    ClRun *run;
    ClStrike strike = {.size = sizeof strike, .speed = 2.8, .aim_deg = 8.5, .side = 0.3, .top = 0.2};
    ClShot shot = {.size = sizeof shot, .dx = 1000, .dy = 149, .power = 280, .sx = 300, .sy = 200};
    ClImpact impact = {.size = sizeof impact, .velocity = {0, 2, 0}};

    if (!(cl = cushionlab_api(CL_VERSION))) return 1;
    CHECK(cl->size >= sizeof *cl && cl->load_preset("carom", &scene) == CL_OK);
    CHECK(cl->add_ball(scene, "white", -0.71, -0.18) == CL_OK);
    CHECK(cl->add_ball(scene, "yellow", -0.71, 0.0) == CL_OK);
    CHECK(cl->add_ball(scene, "red", 0.71, 0.0) == CL_OK);
    CHECK(cl->find_ball(scene, "white", &strike.ball) == CL_OK);

    CHECK(cl->strike(scene, &strike, &run) == CL_OK);
    print_digest(run);
    read_results(run);
    misuse(scene, run);
    cl->free_run(run);

    CHECK(cl->shoot(scene, &shot, &run) == CL_OK);
    print_digest(run);
    cl->free_run(run);

    CHECK(cl->set_text(scene, "cushion.model", "damped") == CL_OK && cl->cushion_impact(scene, &impact) == CL_OK);
    CHECK(fabs(impact.velocity[1] + 2 * 0.8 * (0.9 - 0.03 * 2)) < 1e-12);
    cl->free_scene(scene);

    CHECK(cl->load_scene("bowling-hook", &scene) == CL_OK && cl->simulate(scene, &run) == CL_OK);
    print_digest(run);
    cl->free_run(run);
    cl->free_scene(scene);
    return 0;
}
