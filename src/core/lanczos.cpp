#include "lanczos.h"

#include <cmath>
#include <stdexcept>

#include "narrow_product.h"
#include "product.h"
#include "symmetric_eigen.h"

namespace prism {
namespace {

// Subtracts from `vectors` their parts along the orthonormal `basis`, and returns those parts.
Matrix remove_overlap(Team& team, const Operand& basis, MatrixRef vectors) {
  Matrix overlap = narrow_product(team, basis.t(), vectors);
  add_narrow_product(team, basis, -overlap, vectors);
  return overlap;
}

}  // namespace

Lanczos::Lanczos(Team& team, const GramOperator& data, const Matrix& locked, Index width)
    : team_(team),
      data_(data),
      width_(width),
      locked_(locked.cols()),
      basis_(locked),
      random_(locked.cols() + width) {
  Matrix start = Matrix::Zero(locked.rows(), width);
  if (starts_through_data(data)) {
    Matrix seed(data.size(data.gram_side()), width);
    for (Index j = 0; j < width; ++j) randomize(seed.col(j));
    start = data.to_iteration_side(team, seed);
  }
  set_pending(start);
}

double Lanczos::step_cost(const GramOperator& data, Index width, Index size) {
  const Index order = data.size(data.iteration_side());
  return data.gram_times_cost(width) + 3.5 * volume(order, width, size + 12 * width);
}

void Lanczos::step() {
  const Index added = pending_;
  // A Q is kept only while it is whole, and a small share of the data's size.
  const Side side = data_.iteration_side();
  const bool keeps_half = side == Side::kObservations && 16 * (size_ + added) <= basis_.rows() &&
                          (size_ == 0 || !halves_.empty());
  Matrix half;
  Matrix image = data_.gram_times(team_, side, basis_.middleCols(locked_ + size_, added),
                                  keeps_half ? &half : nullptr);
  if (half.size() > 0) {
    halves_.push_back(std::move(half));
  } else {
    halves_.clear();
  }

  // In exact arithmetic, G P has no part in the columns of Q that are not coupled to P.
  const Index first = size_ - coupled_;
  projected_.block(size_, first, added, coupled_ + added) =
      remove_overlap(team_, basis_.middleCols(locked_ + first, coupled_ + added), image)
          .transpose();
  size_ += added;
  coupled_ = added;

  set_pending(image);
  projected_.block(size_, size_ - added, pending_, added) =
      narrow_product(team_, Operand(basis_.middleCols(locked_ + size_, pending_)).t(), image);
}

void Lanczos::set_pending(const Matrix& block) {
  // A vector that shrinks by more than this may have lost its orthogonality, and goes round again.
  constexpr double kSafeShrinkage = 0.7;
  constexpr double kRounding = 1e-16;
  constexpr int kMaxRounds = 16;
  const Index known = locked_ + size_;
  pending_ = std::min(width_, basis_.rows() - known);
  if (basis_.cols() < known + pending_) {
    basis_.conservativeResize(Eigen::NoChange, std::min(basis_.rows(), known + 8 * width_));
  }
  projected_.conservativeResizeLike(Matrix::Zero(size_ + pending_, size_ + pending_));
  const auto earlier = basis_.leftCols(known);
  auto pending = basis_.middleCols(known, pending_);

  pending = block.leftCols(pending_);
  Vector lengths = pending.colwise().norm();
  Vector vanishing = kRounding * lengths;
  for (int round = 0; round < kMaxRounds; ++round) {
    // Most cancellation is within the block, so a first round without the basis usually saves one
    // with it.
    if (round > 0) remove_overlap(team_, earlier, pending);
    bool settled = round > 0;
    for (Index j = 0; j < pending_; ++j) {
      const double length = normalize_pending(j);
      settled = settled && length > kSafeShrinkage * lengths[j];
      if (length > vanishing[j]) {
        vanishing[j] /= length;
      } else {
        randomize(pending.col(j));
        normalize_pending(j);
        vanishing[j] = kRounding;
        settled = false;
      }
    }
    if (settled) return;
    lengths.setOnes();
  }
  throw std::runtime_error("The Krylov basis could not be extended.");
}

double Lanczos::normalize_pending(Index column) {
  const Kernel& loops = kernel();
  const Index order = basis_.rows();
  const double* first = basis_.col(locked_ + size_).data();
  auto vector = basis_.col(locked_ + size_ + column);
  Vector overlap(column);
  loops.column_dots(first, order, order, column, vector.data(), overlap.data());
  overlap = -overlap;
  loops.add_columns(first, order, order, column, overlap.data(), vector.data());
  double squares = 0;
  loops.column_dots(vector.data(), 0, order, 1, vector.data(), &squares);
  const double length = std::sqrt(squares);
  if (length > 0) vector *= 1 / length;
  return length;
}

// The standard fixes the engine's output but not its distributions', so the scaling is done here.
void Lanczos::randomize(VectorRef vector) {
  for (Index i = 0; i < vector.size(); ++i) {
    vector[i] = static_cast<double>(random_() >> 11) * 0x1p-52 - 1;
  }
}

RitzPairs Lanczos::ritz_pairs() const {
  const SymmetricEigen eigen(team_, projected_.topLeftCorner(size_, size_));
  RitzPairs pairs{eigen.values(), Vector::Zero(size_), eigen.vectors(team_, size_)};
  if (pending_ > 0) {
    const Matrix leftover =
        product(team_, projected_.block(size_, size_ - coupled_, pending_, coupled_),
                pairs.coefficients.bottomRows(coupled_));
    pairs.residuals = leftover.colwise().norm();
  }
  return pairs;
}

Matrix Lanczos::ritz_vectors(const RitzPairs& pairs, Index count, bool power_step) const {
  Matrix coefficients(size_ + pending_, count);
  coefficients.topRows(size_) = pairs.coefficients.leftCols(count);
  multiply(team_, projected_.bottomLeftCorner(pending_, size_), pairs.coefficients.leftCols(count),
           coefficients.bottomRows(pending_));
  for (Index j = 0; j < count; ++j) {
    const bool short_step = power_step && pairs.residuals[j] < 1e-6 * pairs.values[j];
    coefficients.col(j).tail(pending_) *= short_step ? 1 / pairs.values[j] : 0;
  }
  return product(team_, basis_.middleCols(locked_, size_ + pending_), coefficients);
}

Matrix Lanczos::ritz_halves(const RitzPairs& pairs, Index count) const {
  if (halves_.empty()) return {};
  Matrix result = Matrix::Zero(halves_[0].rows(), count);
  Index first = 0;
  for (const Matrix& half : halves_) {
    add_product(team_, half, pairs.coefficients.block(first, 0, half.cols(), count), result);
    first += half.cols();
  }
  return result;
}

void Lanczos::restart(const RitzPairs& pairs, Index count) {
  halves_.clear();
  const auto kept = pairs.coefficients.leftCols(count);
  const Matrix coupling = product(team_, projected_.bottomLeftCorner(pending_, size_), kept);
  projected_.setZero(count + pending_, count + pending_);
  projected_.diagonal().head(count) = pairs.values.head(count);
  projected_.bottomLeftCorner(pending_, count) = coupling;

  const Partition blocks(basis_.rows(), 1024);
  team_.for_each(blocks.count(), volume(basis_.rows(), size_, count), [&](Index b, Team& alone) {
    auto rows = basis_.block(blocks[b].first, locked_, blocks[b].size, size_ + pending_);
    rows.leftCols(count) = product(alone, rows.leftCols(size_), kept);
    for (Index j = 0; j < pending_; ++j) rows.col(count + j) = rows.col(size_ + j);
  });
  size_ = coupled_ = count;
}

}  // namespace prism
