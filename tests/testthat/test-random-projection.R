maps <- c("gaussian", "sparse")

test_that("squared distances stay within 1 +- eps, even between very sparse rows", {
  for (x in list(measurements(120L, 1000L), diag(1, 120L, 1000L))) {
    before <- dist(x)^2
    for (map in maps) {
      fit <- seeded_projection(x, eps = 0.3, map = map)
      ratio <- dist(fit$x)^2 / before
      expect_identical(ncol(fit$x), as.integer(jl_dimension(120, 0.3)))
      expect_lt(max(abs(ratio - 1)), 0.3)
      expect_close(mean(ratio), 1, 0.05)
    }
  }
})

test_that("a dimension above the data's is an error that says what would do", {
  x <- noise(100L, 500L)
  expect_refusal(random_projection(x), "shape", "3,948 dimensions", "only 500 variables",
                 "at least 0.304")
  expect_lte(seeded_projection(x, eps = 0.304)$k, 500L)
  expect_refusal(random_projection(x[, 1:5]), "shape", "as it is, or choose `k`")
  expect_refusal(random_projection(x, 501), "argument", "only 500 variables")
})

test_that("a seed gives these exact maps on every machine", {
  pinned <- list(
    gaussian = c(388181619, 198533407, 1091150019, -682692547, 116612981410),
    sparse = c(4, 7, -11, 13, 951770)
  )
  for (set in instruction_set(all = TRUE)) {
    withr::local_options(prismpca.instruction_set = set)
    fit <- seeded_projection(noise(3L, 2000L), 16)
    fit$seed <- c(12345L, 2147483647L)
    steps <- whole_map(fit) * 2^31
    expect_identical(c(steps[1:3, 1L], steps[2000L, 16L], sum(steps)), pinned$gaussian)
    fit$nonzeros <- 4L
    signs <- whole_map(fit) * 2
    places <- signs * col(signs)
    expect_identical(c(places[1L, signs[1L, ] != 0], sum(places * row(signs))), pinned$sparse)
  }
})

test_that("a Gaussian map has independent normal entries", {
  map <- whole_map(seeded_projection(noise(3L, 1000L), 400)) * sqrt(400)
  counts <- tabulate(ceiling(pnorm(map) * 200), 200L)
  expect_gt(chisq.test(counts)$p.value, 0.001)
  expect_close(c(mean(map^2), mean(map^4) / 3), c(1, 1), 0.01)
  expect_gt(max(abs(map)), 4)
  # The singular values of such a matrix fill sqrt(p) +- sqrt(k).
  expect_close(range(svd(map, 0L, 0L)$d), sqrt(1000) + c(-20, 20), 0.02)
})

test_that("a sparse map has one signed entry in each block of a row", {
  map <- whole_map(seeded_projection(noise(3L, 1000L), 50, map = "sparse", density = 0.1))
  expect_setequal(map, c(-1, 0, 1) / sqrt(5))
  expect_true(all(rowsum(t(map != 0) + 0, rep(1:5, each = 10L)) == 1))
  expect_gt(chisq.test(c(colSums(map > 0), colSums(map < 0)))$p.value, 0.001)
})

test_that("scores are the standardised data times the map, for every input and shape", {
  skip_if_not_installed("Matrix")
  x <- round(mostly_zero(150L, 600L, 0.05) * 8)
  x[, 2L] <- 1e9 + seq_len(150L) %% 5L
  x[1L, ] <- x[1L, ] + 1
  sparse <- methods::as(x, "CsparseMatrix")
  by_rows <- list(x, `storage.mode<-`(x, "integer"), as.data.frame(x), sparse,
                  methods::as(sparse, "RsparseMatrix"))
  for (map in maps) {
    for (k in c(1L, 13L, 70L)) {
      fit_to <- function(x, ...) seeded_projection(x, k, map = map, ...)
      axes <- whole_map(fit_to(x))
      expected <- exactly_centred(x) %*% axes
      fits <- c(lapply(by_rows, fit_to),
                lapply(list(t(x), Matrix::t(sparse)), fit_to, observations = "columns"))
      for (fit in fits) expect_close(unname(fit$x), unname(expected), info = paste(map, k))
    }
    for (data in list(x, sparse)) {
      expect_close(unname(fit_to(data, scale. = TRUE)$x), unname(scale(x) %*% axes), 1e-7)
      expect_close(unname(fit_to(data, center = FALSE)$x), unname(x %*% axes))
    }
    for (set in instruction_set(all = TRUE)) {
      withr::with_options(list(prismpca.instruction_set = set), {
        expect_close(unname(fit_to(x)$x), unname(expected), info = set)
      })
    }
  }
})

test_that("a map is the same when it is made in parts, and is never held whole", {
  skip_if_not_installed("Matrix")
  p <- 150000L
  used <- c(1:20, p - 0:19)
  x <- Matrix::sparseMatrix(rep(1:4, 10L), used, x = 1:40, dims = c(4L, p))
  for (map in maps) {
    density <- if (map == "sparse") 0.4
    bytes <- peak_memory({
      fit <- seeded_projection(x, 100, map = map, density = density, center = FALSE, threads = 2)
    })
    expect_lt(bytes, p * 100 * 8 / 2)
    expect_close(predict(fit, as.matrix(x)), fit$x)
    expect_lt(length(serialize(fit, NULL)), 2 * 8 * p)
  }
})

test_that("offsets and units cost no accuracy", {
  x <- round(measurements(130L, 140L) * 64) / 64
  for (map in maps) {
    fit <- seeded_projection(x, 9, map = map)
    expect_close(seeded_projection(x + 1e9, 9, map = map)$x, fit$x)
    for (unit in c(1e150, 1e-150)) {
      other <- seeded_projection(x * unit, 9, map = map)
      expect_close(other$x / unit, fit$x)
      expect_close(other$distortion$ratio, fit$distortion$ratio)
    }
  }
})

test_that("the map obeys set.seed and not the threads, and predict() needs no random stream", {
  skip_if_not_installed("Matrix")
  dense <- mostly_zero(700L, 600L, 0.2)
  withr::local_seed(5L)
  before <- .Random.seed
  for (x in list(dense, methods::as(dense, "CsparseMatrix"))) {
    for (map in maps) {
      fit <- seeded_projection(x, 90, map = map, threads = 1)
      expect_same_bits(seeded_projection(x, 90, map = map, threads = 3), fit)
      expect_close(predict(unserialize(serialize(fit, NULL)), x), fit$x)
      expect_lt(abs(cor(c(seeded_projection(x, 90, map = map, seed = 2L)$x), c(fit$x))), 0.05)
    }
  }
  expect_identical(.Random.seed, before)
})

test_that("gaps and constant variables are treated as in pca()", {
  x <- measurements(20L, 9L)
  fit <- seeded_projection(x, 3, scale. = TRUE)
  messy <- rbind(gap = NA, cbind(same = 1, x))
  expect_refusal(random_projection(messy, 3), "missing", "row `gap`")
  expect_refusal(random_projection(messy[-1L, ], 3, scale. = TRUE), "constant", "`same`")
  other <- seeded_projection(messy, 3, scale. = TRUE, constant = "drop", na.action = na.exclude)
  expect_close(other$x, rbind(gap = NA, fit$x))
  expect_close(predict(other, messy[-1L, ]), fit$x)
})

test_that("bad arguments are refused", {
  x <- noise(20L, 9L)
  expect_refusal(random_projection(), "argument", "`x`")
  expect_refusal(random_projection(iris, 2), "type", "`Species`")
  expect_refusal(random_projection(x, 0.5), "argument", "`k`")
  expect_refusal(random_projection(x, eps = 1), "argument", "`eps`")
  expect_refusal(random_projection(x, 2, map = "dense"), "argument", "`map`")
  expect_refusal(random_projection(x, 2, density = 0.1), "argument", "`map = \"sparse\"`")
  expect_refusal(random_projection(x, 2, map = "sparse", density = 2), "argument", "`density`")
  expect_refusal(random_projection(x, epsilon = 0.2), "argument", "`epsilon`")
  withr::local_options(prismpca.max_memory = 1e4)
  expect_refusal(random_projection(noise(200L, 9L), 9), "memory", "`eps`")
})
