// t-SNE (van der Maaten and Hinton 2008): a map whose similarities q_ij = w_ij / Z, with
// w_ij = 1 / (1 + |y_i - y_j|^2) and Z = sum w_ij, are close to the data's p_ij.

#ifndef PRISMPCA_CORE_TSNE_H_
#define PRISMPCA_CORE_TSNE_H_

#include "affinity.h"
#include "map_tree.h"

namespace prism {

struct Plan {
  double perplexity;
  Index iterations;
  double exaggeration;  // multiplies p in the first third of the iterations, up to 250
};

struct Map {
  Places places;
  double divergence;  // KL(p | q)
};

// Descends the divergence from `start`, whose scale does not matter. `neighbours` come from
// nearest_others(). Points that are equal get one place.
Map find_map(Team& team, const Cloud& cloud, Neighbours neighbours, Places start, int axes,
             const Plan& plan);

// Places new points on the finished map of `fitted`, each as if it were the only one.
Places place_on_map(Team& team, const Cloud& fitted, const Places& map, int axes,
                    const Cloud& arrivals, double perplexity);

// How many neighbours carry nearly all of the weight at a perplexity.
Index neighbour_count(double perplexity, Index available);

}  // namespace prism

#endif  // PRISMPCA_CORE_TSNE_H_
