#ifndef PRISMPCA_CORE_RANDOM_PROJECTION_H_
#define PRISMPCA_CORE_RANDOM_PROJECTION_H_

#include "data.h"
#include "random_map.h"

namespace prism {

// scores = data * map. The map is made a part at a time, and sparse data stays sparse.
void project_randomly(Team& team, const Data& data, const RandomMap& map, MatrixRef scores);

}  // namespace prism

#endif  // PRISMPCA_CORE_RANDOM_PROJECTION_H_
