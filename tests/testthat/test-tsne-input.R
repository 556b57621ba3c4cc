quick_map <- function(x, ...) tsne(x, ..., iterations = 60)

test_that("every kind of input gives the map of its numbers", {
  x <- counts(120, 6)
  expected <- quick_map(x + 0)
  expect_equal(rownames(expected$x), rownames(x))
  expect_identical(quick_map(x)$x, expected$x)
  expect_identical(quick_map(as.data.frame(x))$x, expected$x)
  turned <- quick_map(t(x), observations = "columns")
  expect_close(turned$pca$x, expected$pca$x)
  expect_equal(dimnames(turned$x), dimnames(expected$x))
})

test_that("distances are measured in the leading components, or in all", {
  x <- measurements(100, 70)
  expect_close(quick_map(x)$pca$x, pca(x, 50)$x)
  expect_close(quick_map(x, scale. = TRUE, rank. = 5)$pca$x, pca(x, 5, scale. = TRUE)$x)
  expect_close(c(dist(quick_map(x, rank. = NULL)$pca$x)), c(dist(x)))
})

test_that("wide sparse data is reduced as its dense form is", {
  skip_if_not_installed("Matrix")
  x <- pmax(clusters(120, 600) - 8, 0)
  fit <- tsne(Matrix::Matrix(x, sparse = TRUE), rank. = 10)
  expect_close(fit$pca$x, pca(x, 10)$x, 1e-6)
  expect_equal(label_agreement(fit$x, rep(1:4, 30)), 1)
})

test_that("missing values follow na.action", {
  x <- measurements(60, 4)
  x[c(2, 9), 3] <- NA
  expect_refusal(tsne(x), "missing", "row `r2`, column `v3`")
  complete <- quick_map(x[-c(2, 9), ])
  expect_identical(quick_map(x, na.action = na.omit)$x, complete$x)
  padded <- quick_map(x, na.action = na.exclude)
  expect_identical(padded$x[-c(2, 9), ], complete$x)
  expect_equal(which(is.na(padded$x[, 1])), c(r2 = 2L, r9 = 9L))
  expect_equal(rownames(padded$pca$x), rownames(x))
  expect_identical(predict(padded, x[1:5, ] + 0.1, na.action = na.omit),
                   predict(complete, x[c(1, 3:5), ] + 0.1))
})

test_that("constant variables are refused or dropped when scaling", {
  x <- cbind(measurements(40, 3), "{flat}" = 2)
  expect_refusal(tsne(x, scale. = TRUE), "constant", "`{flat}`")
  fit <- quick_map(x, scale. = TRUE, constant = "drop")
  expect_identical(fit$x, quick_map(x[, 1:3], scale. = TRUE)$x)
  expect_identical(predict(fit, x), fit$x)
})

test_that("the default perplexity suits small data, and a given one is kept", {
  expect_equal(quick_map(noise(31, 2))$perplexity, 10)
  expect_equal(quick_map(noise(31, 2), perplexity = 29)$perplexity, 29)
  map <- as.matrix(dist(tsne(c(0, 1, 10, 11))$x))
  expect_lt(max(map[1, 2], map[3, 4]), min(map[1:2, 3:4]) / 5)
})

test_that("bad data and arguments are refused with their cause", {
  x <- noise(20, 3)
  expect_refusal(tsne(), "argument", "Supply the data")
  expect_refusal(tsne(iris), "type", "`Species`")
  expect_refusal(tsne(dist(x)), "type", "distances between")
  expect_refusal(tsne(x[1:3, ]), "shape", "only 3 rows")
  expect_refusal(tsne(x[, 0]), "shape", "no columns")
  expect_refusal(tsne(x[rep(1, 9), ]), "constant", "Every row")
  expect_refusal(tsne(replace(x, 2, Inf)), "infinite", "row 2")
  expect_refusal(tsne(x, 4), "argument", "`k`", "from 1 to 3")
  expect_refusal(tsne(x, perplexity = 30), "argument", "at most 18 for 20 observations")
  expect_refusal(tsne(x, perplexity = 0.5), "argument", "`perplexity`", "at least 1")
  expect_refusal(tsne(x, perplexty = 5), "argument", "Did you mean `perplexity`?")
  expect_refusal(tsne(x, rank. = 0), "argument", "`rank.`")
  expect_refusal(tsne(x, iterations = 2.5), "argument", "`iterations`")
  expect_refusal(tsne(x, exaggeration = NA), "argument", "`exaggeration`")
  expect_refusal(tsne(x, neighbours = "tree"), "argument", "`neighbours`")
  expect_refusal(tsne(x, threads = 0), "argument", "`threads`")
  withr::local_options(prismpca.max_memory = 1e6)
  expect_refusal(tsne(noise(1000, 2)), "memory", "1,000 observations", "`perplexity`")
})
