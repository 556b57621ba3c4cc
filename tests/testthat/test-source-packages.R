test_that("a big.matrix of any type gives the fit in memory, here and on workers", {
  skip_if_not_installed("bigmemory")
  local_small_blocks(2^10)
  withr::local_options(bigmemory.typecast.warning = FALSE)
  folder <- withr::local_tempdir()
  cluster <- local_cluster()
  for (x in list(measurements(900L, 12L), counts(30L, 800L))) {
    x[7L, 3L] <- NA
    type <- if (is.integer(x)) "short" else "double"
    big <- bigmemory::as.big.matrix(x, type, backingpath = folder, backingfile = type,
                                    descriptorfile = paste0(type, ".desc"))
    fit <- pca(big, 3L, na.action = na.exclude)
    expect_fit_as_in_memory(fit, pca(x, 3L, na.action = na.exclude))
    expect_close(predict(fit, big, na.action = na.exclude), fit$x)
    expect_no_message(shared <- pca(big, 3L, na.action = na.exclude, cluster = cluster))
    expect_same_bits(shared, fit)
  }
  expect_refusal(pca(unserialize(serialize(big, NULL))), "read", "attach.big.matrix")
})

#' Write genotypes (0, 1, 2 or NA) as a PLINK .bed file, and open it
local_bed <- function(x, frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".bed", .local_envir = frame)
  codes <- matrix(c(3L, 2L, 0L, 1L)[replace(x + 1L, is.na(x), 4L)], nrow(x))
  codes <- rbind(codes, matrix(0L, -nrow(x) %% 4L, ncol(x)))
  writeBin(as.raw(c(0x6c, 0x1b, 0x01, colSums(matrix(codes, 4L) * 4L^(0:3)))), path)
  BEDMatrix::BEDMatrix(path, n = nrow(x), p = ncol(x))
}

test_that("a PLINK file with missing calls gives the fit in memory, here and on workers", {
  skip_if_not_installed("BEDMatrix")
  local_small_blocks(2^10)
  x <- matrix(findInterval(spiked(41L, 700L, c(90, 40)), c(-0.5, 0.8)), 41L)
  x[noise(41L, 700L, 5L) > 2] <- NA
  bed <- local_bed(x)
  fit <- pca(bed, 2L, scale. = TRUE, impute = "mean")
  expect_fit_as_in_memory(fit, pca(x, 2L, scale. = TRUE, impute = "mean"))
  expect_same_bits(pca(bed, 2L, scale. = TRUE, impute = "mean", cluster = local_cluster()), fit)
  expect_refusal(pca(bed, 2L), "missing", "impute = \"mean\"")
})

test_that("HapMap's PLINK files give the fit in memory in a few passes", {
  skip_if_not_installed("BEDMatrix")
  bed <- suppressMessages(
    BEDMatrix::BEDMatrix(test_data("genotype/HM3_thinned_autosomal_overlap.bed"))
  )
  expected <- pca(bed[, ], 4L, scale. = TRUE, impute = "mean", method = "eigen")
  fit <- pca(bed, 4L, scale. = TRUE, impute = "mean")
  expect_fit_as_in_memory(fit, expected)
  expect_identical(fit$imputation$count, 20548)
  expect_identical(fit$solver$passes, 2L)
  iterated <- pca(bed, 4L, scale. = TRUE, impute = "mean", method = "krylov")
  expect_same_fit(iterated, expected, 1e-6)
  expect_lte(iterated$solver$passes, 10L)
})

test_that("a missing package is named, with how to install it", {
  expect_refusal(check_installed("prismpcaabsent", "read this"), "package",
                 "prismpcaabsent is needed to read this", "install.packages(\"prismpcaabsent\")")
})
