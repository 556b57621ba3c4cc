#include "data.h"

#include "narrow_product.h"
#include "product.h"

namespace prism {
namespace {

// Up to this height, a block of vectors and a few columns stay in the last-level cache.
constexpr Index kMaxRoundTripRows = 40000;

}  // namespace

void Data::read(Range rows, Range cols, double* out, Index out_stride) const {
  constexpr Index kPrefetchDistance = 2;
  const Kernel& loops = kernel();
  const Affine& all = standardization_.affine;
  const double* root_weights = standardization_.root_weights;
  const bool variables_in_rows = storage_.variables_in_rows();
  for (Index col = cols.first; col < cols.end(); ++col, out += out_stride) {
    if (col + kPrefetchDistance < storage_.cols()) storage_.prefetch(col + kPrefetchDistance, rows);
    const double* values = storage_.segment(col, rows, out);
    const Index variable = variables_in_rows ? rows.first : col;
    const Affine affine{all.shift + variable, all.remainder + variable, all.factor + variable};
    if (variables_in_rows) {
      loops.standardize_observation(values, rows.size, affine, weighted() ? root_weights[col] : 1,
                                    out);
    } else {
      loops.standardize_variable(values, rows.size, affine,
                                 weighted() ? root_weights + rows.first : nullptr, out);
    }
  }
}

Operand Data::along(Side side) const {
  return across_columns(side) ? Operand(*this) : Operand(*this).t();
}

void Data::gram(Team& team, Side side, MatrixRef out) const {
  cross_product(team, along(side), out);
}

const ImplicitCentering* Data::implicit_centering() const {
  if (!storage_.column(0, 0).usable) return nullptr;
  if (!implicit_) implicit_.emplace(storage_, standardization_, ImplicitCentering::kProductRatio);
  return implicit_->early().empty() ? &*implicit_ : nullptr;
}

void Data::times(Team& team, Side side, const ConstMatrixRef& v, MatrixRef out) const {
  if (v.cols() > kNarrowWidth || std::min(rows(), cols()) < 128) {
    return multiply(team, along(side), v, out);
  }
  out.setZero();
  const ImplicitCentering* implicit = implicit_centering();
  if (implicit == nullptr) return add_narrow_product(team, along(side), v, out);
  const Operand stored = across_columns(side) ? Operand(storage_) : Operand(storage_).t();
  Matrix scaled = v;
  implicit->apply(team, across_columns(side), scaled, out,
                  [&] { add_narrow_product(team, stored, scaled, out); });
}

// Memory sets the pace on data that is larger than the caches, so the side that reads it once is
// worth a longer basis.
Side Data::iteration_side() const {
  const bool read_once =
      rows() <= kMaxRoundTripRows && rows() <= 8 * cols() && volume(rows(), cols()) > 3e7;
  if (!read_once) return shorter_side();
  return across_columns(Side::kVariables) ? Side::kObservations : Side::kVariables;
}

Matrix Data::gram_times(Team& team, Side side, const ConstMatrixRef& v, Matrix* half) const {
  if (!across_columns(side) && rows() <= kMaxRoundTripRows && v.cols() <= kNarrowWidth)
    return round_trip(team, v, half);
  Matrix image = allocate(size(opposite(side)), v.cols());
  Matrix result(v.rows(), v.cols());
  times(team, side, v, image);
  times(team, opposite(side), image, result);
  if (half != nullptr) *half = std::move(image);
  return result;
}

Matrix Data::round_trip(Team& team, const ConstMatrixRef& v, Matrix* half) const {
  const ImplicitCentering* implicit = implicit_centering();
  const Operand source = implicit != nullptr ? Operand(storage_) : Operand(*this);
  AlignedMatrix scaled(rows(), v.cols());
  scaled.map() = v;
  Eigen::RowVectorXd row_sums;
  if (implicit != nullptr) row_sums = implicit->rows().prepare(0, scaled.map());
  if (half != nullptr) *half = allocate(cols(), v.cols());

  // The last row holds the sums along the columns' offsets.
  Matrix total = Matrix::Zero(rows() + 1, v.cols());
  const Partition bands(cols(), std::clamp<Index>(cols() / 8, 192, 4096), kNarrowGroup);
  team.reduce(
      bands.count(), gram_times_cost(v.cols()),
      [&](Index band, Team& alone) {
        AlignedMatrix sum(rows() + 1, v.cols());
        sum.map().setZero();
        const auto centre = [&](Index first, MatrixRef dots) {
          first += bands[band].first;
          if (implicit != nullptr) implicit->cols().finish(first, dots, row_sums);
          if (half != nullptr) half->middleRows(first, dots.rows()) = dots;
          if (implicit != nullptr) sum.map().row(rows()) += implicit->cols().prepare(first, dots);
        };
        add_narrow_round_trip(alone, source.middle_cols(bands[band]), scaled.map(), centre,
                              sum.map().topRows(rows()));
        return sum;
      },
      [&](AlignedMatrix sum, Team&) { total += sum.map(); });
  Matrix result = total.topRows(rows());
  if (implicit != nullptr) implicit->rows().finish(0, result, total.row(rows()));
  return result;
}

void Data::observation_squares(Team& team, VectorRef out) const {
  residual_squares(team, Matrix(size(Side::kObservations), 0), Matrix(size(Side::kVariables), 0),
                   out);
}

void Data::residual_squares(Team& team, const ConstMatrixRef& scores,
                            const ConstMatrixRef& loadings, VectorRef out) const {
  const Operand a = along(Side::kVariables);
  // Plain sums of squares wait on memory, so they take blocks that follow the stored columns.
  const bool plain = scores.cols() == 0;
  const Partition rows(a.rows(), plain && a.column_major() ? 4096 : 256);
  const Index step = plain && a.column_major() ? 4096 / rows.step() : 128;
  const Partition bands(a.cols(), (Index{1} << 21) / rows.step());
  const double work = volume(a.rows(), a.cols(), 16 + scores.cols());
  out.setZero();
  team.reduce(
      rows.count() * bands.count(), work,
      [&](Index task, Team& alone) {
        const Range part = rows[task / bands.count()];
        const Range band = bands[task % bands.count()];
        const Partition steps(band.size, step);
        Matrix block(part.size, steps.step());
        Vector squares = Vector::Zero(part.size);
        for (Index s = 0; s < steps.count(); ++s) {
          const Range cols{band.first + steps[s].first, steps[s].size};
          auto residual = block.leftCols(cols.size);
          a.middle_rows(part).middle_cols(cols).copy_to(residual);
          subtract_product(alone, Operand(scores).middle_rows(part),
                           Operand(loadings).middle_rows(cols).t(), residual);
          for (Index j = 0; j < cols.size; ++j) squares += residual.col(j).cwiseAbs2();
        }
        return std::make_pair(part, squares);
      },
      [&](const std::pair<Range, Vector>& result, Team&) {
        out.segment(result.first.first, result.first.size) += result.second;
      });
}

void materialize(Team& team, const Operand& a, MatrixRef out) {
  // Tasks this large keep threads from waiting on each other to fault in the same huge page.
  constexpr Index kBlockValues = Index{1} << 20;
  const Partition rows(a.rows(), kBlockValues);
  const Partition cols(a.cols(), kBlockValues / rows.step());
  team.for_each(rows.count() * cols.count(), volume(a.rows(), a.cols(), 16),
                [&](Index task, Team&) {
                  const Range part = rows[task % rows.count()];
                  const Range group = cols[task / rows.count()];
                  a.middle_rows(part).middle_cols(group).copy_to(
                      out.block(part.first, group.first, part.size, group.size));
                });
}

}  // namespace prism
