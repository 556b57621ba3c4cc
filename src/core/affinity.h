// The similarities that t-SNE keeps (van der Maaten and Hinton 2008), among nearest neighbours.

#ifndef PRISMPCA_CORE_AFFINITY_H_
#define PRISMPCA_CORE_AFFINITY_H_

#include "map_forces.h"
#include "neighbours.h"

namespace prism {

// Sets p_j in proportion to exp(-beta d_j), with sum 1 and entropy log(perplexity), for rising
// squared distances d. If more than `perplexity` of them tie for nearest, those share equally.
void calibrate(const double* squared_distances, Index count, double perplexity, double* p);

// The symmetric graph with weights n p_ij = (p_j|i + p_i|j) / 2, which sum to n.
class Affinities {
 public:
  Affinities(Team& team, Neighbours neighbours, double perplexity);

  Edges operator[](Index i) const {
    return {ends_.data() + rows_[i].first, weights_.data() + rows_[i].first, rows_[i].size};
  }

  // Gives point order[i] the number i.
  void renumber(Team& team, const Ids& order);

 private:
  std::vector<Range> rows_;
  Ids ends_;
  std::vector<float> weights_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_AFFINITY_H_
