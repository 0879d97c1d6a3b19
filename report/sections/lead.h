// How far the first machine of a ranking leads, and which difference in hardware explains it.
#pragma once

#include "report/model/ranking.h"

// The leader, and the first machine behind it with another model of the device, or else the last.
typedef struct {
    const Rankings *rankings;
    const Ranking *ranking; // the score, or else the first operation with two machines; NULL if there is none
    const Standing *leader, *rival;
} Lead;

Lead lead_of(const Rankings *rankings, Device device);

// Each adds its sentences, if there is something to say: by how much; what the ceilings explain; and why the
// operations show less of a lead than the score.
void lead_state(Lead lead, Lines *lines);
void lead_explain(Lead lead, Lines *lines);
void lead_reconcile(Lead lead, Lines *lines);
