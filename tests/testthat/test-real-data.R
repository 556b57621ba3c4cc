expect_leading_like_prcomp <- function(fit, dense) {
  expected <- signed_prcomp(dense, rank. = ncol(fit$rotation))
  expect_close(fit$sdev, expected$sdev[seq_along(fit$sdev)], 1e-8)
  expect_close(fit$total_variance, sum(expected$sdev^2))
  expect_close(fit$rotation, expected$rotation, 1e-4)
  expect_close(fit$x, expected$x, 1e-4)
}

test_that("log counts of PBMC cells, genes by cells, agree with prcomp", {
  skip_if_not_installed("Matrix")
  logs <- log1p(load_test_data("singlecell/PBMC_sc.RData")$toc)
  # prcomp() gets a part, since it would take many minutes on the whole.
  part <- logs[Matrix::rowSums(logs > 0) >= 400, 1:520]
  fit <- pca(part, 10L, observations = "columns", method = "krylov")
  expect_leading_like_prcomp(fit, t(as.matrix(part)))

  fit <- pca(logs, 10L, scale. = TRUE, constant = "drop", observations = "columns")
  expect_length(fit$dropped$position, 15326L)
  dense <- scale(t(as.matrix(logs[-fit$dropped$position, ])))
  expect_close(fit$x, dense %*% fit$rotation)
  expect_close(crossprod(dense, fit$x) / 2169, sweep(fit$rotation, 2L, fit$sdev^2, "*"), 1e-6)
  expect_close(predict(fit, logs), fit$x)
})

test_that("HapMap genotypes with missing calls agree with prcomp on the filled-in table", {
  genotypes <- load_test_data("genotype/hm3.chr1.rda")$bed
  fit <- pca(genotypes, 10L, impute = "mean")
  expect_equal(fit$imputation$count, 1660)
  expect_leading_like_prcomp(fit, mean_filled(genotypes))
})

test_that("NCI60, genes by samples, agrees with prcomp", {
  genes <- load_test_data("other/nci.RData")
  for (method in c("auto", "krylov")) {
    expect_leading_like_prcomp(pca(genes, 10L, observations = "columns", method = method), t(genes))
  }
})

test_that("held-out pixels of the USPS threes are recovered far better than by their means", {
  images <- as.matrix(read.csv(test_data("usps/train.3"), header = FALSE))
  hidden <- withr::with_seed(1L, runif(length(images)) < 0.2)
  masked <- replace(images, hidden, NA)
  error <- function(filled) mean((filled[hidden] - images[hidden])^2)
  fit <- pca(masked, 30L, impute = "lowrank")
  expect_true(fit$imputation$converged)
  expect_lt(error(reconstruct(fit)), 0.35 * error(rep(colMeans(masked, na.rm = TRUE), each = 658L)))
})
