found_neighbours <- function(x, count, exact) {
  cpp_neighbours(t(x), count, exact, new_engine(2L))
}

true_neighbours <- function(x, count, rows = seq_len(nrow(x))) {
  points <- t(x)
  vapply(rows, function(i) order(distances_from(points, i))[seq_len(count)], integer(count))
}

test_that("the exact search is exact on every instruction set, even where products cancel", {
  x <- noise(531, 7) + 1e9 * (seq_len(531) %% 3)
  expected <- true_neighbours(x, 20)
  for (set in instruction_set(all = TRUE)) {
    withr::local_options(prismpca.instruction_set = set)
    expect_equal(found_neighbours(x, 20, TRUE), expected, info = set)
  }
})

test_that("either search can return every other point", {
  x <- noise(70, 3)
  for (exact in c(TRUE, FALSE)) expect_equal(found_neighbours(x, 69, exact), true_neighbours(x, 69))
})

test_that("the approximate search finds nearly all neighbours among few of the points", {
  x <- measurements(15000, 12)
  rows <- seq(1, 15000, by = 150)
  found <- found_neighbours(x, 15, FALSE)
  expected <- true_neighbours(x, 15, rows)
  expect_gt(mean(found[, rows] == expected), 0.97)
  expect_false(any(found == col(found)))
})
