skip_if_not_installed("HDF5Array")

local_hdf5 <- function(x, chunk, frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".h5", .local_envir = frame)
  HDF5Array::writeHDF5Array(x, path, "x", chunkdim = chunk, with.dimnames = TRUE)
}

test_that("an HDF5Array gives the fit in memory, also after delayed operations", {
  local_small_blocks(2^12)
  x <- counts(60L, 700L)
  x[9L, 650L] <- NA
  stored <- local_hdf5(x, c(25L, 40L))
  fit <- pca(stored, 3L, impute = "mean")
  expect_fit_as_in_memory(fit, pca(x, 3L, impute = "mean"))
  expect_close(predict(fit, stored), fit$x)
  expect_fit_as_in_memory(
    pca(abs(stored[1:30, ]), 2L, observations = "columns", na.action = na.omit),
    pca(abs(x[1:30, ]), 2L, observations = "columns", na.action = na.omit)
  )
  expect_refusal(pca(stored), "missing", "row `r9`, column `v650`")
  expect_same_bits(pca(stored, 3L, impute = "mean", cluster = local_cluster()), fit)
  expect_refusal(pca(S4Vectors::DataFrame(iris)), "type", "`Species` is a factor")
})

test_that("blocks follow the chunks of an HDF5 file", {
  local_small_blocks(2^9)
  x <- noise(300L, 100L)
  blocks <- function(chunk) {
    arrange_blocks(as_data(local_hdf5(x, chunk)), "cheap")[c("splits", "lines")]
  }
  expect_identical(blocks(c(7L, 100L)), list(splits = "observations", lines = 35))
  expect_identical(blocks(c(300L, 4L)), list(splits = "variables", lines = 12))
})

test_that("a truncated HDF5 file is an error", {
  stored <- local_hdf5(noise(300L, 100L), c(50L, 50L))
  path <- HDF5Array::path(stored)
  writeBin(readBin(path, "raw", file.size(path) / 2), path)
  expect_refusal(pca(stored), "read", "Can't read `x`")
})
