test_that("clusters separate in one, two and three dimensions, at the divergence reported", {
  x <- clusters(403, 8)
  judge <- map_judge(x, count = 90)
  divergences <- vapply(1:3, function(k) {
    fit <- tsne(x, k)
    expect_equal(dimnames(fit$x), list(NULL, paste0("tSNE", seq_len(k))))
    expect_equal(label_agreement(fit$x, rep_len(1:4, 403)), 1)
    expect_equal(fit$kl_divergence, judge(fit$x)[["kl"]], tolerance = 1e-3)
    fit$kl_divergence
  }, 0)
  expect_true(all(diff(divergences) < 0))
})

test_that("the map is a minimum of the exact divergence, on every instruction set", {
  x <- measurements(200, 5)
  points <- t(x)
  p <- vapply(1:200, function(i) {
    squares <- distances_from(points, i)
    near <- order(squares)[1:30]
    replace(double(200), near, gaussian_weights(squares[near], 10))
  }, double(200))
  p <- (p + t(p)) / 400
  for (set in instruction_set(all = TRUE)) for (k in 2:3) {
    withr::local_options(prismpca.instruction_set = set)
    y <- tsne(x, k, perplexity = 10)$x
    w <- 1 / (1 + as.matrix(dist(y))^2) - diag(200)
    force <- function(weights) rowSums(weights) * y - weights %*% y
    attraction <- force(p * w)
    expect_lt(norm(attraction - force(w^2 / sum(w)), "F"), 0.1 * norm(attraction, "F"))
  }
})

test_that("a curve is laid out in order, from its first component", {
  along <- seq(0, 1, length.out = 300)
  wave <- cbind(3 * along, sin(6 * along))
  expect_gt(cor(tsne(wave, 1)$x[, 1], along, method = "spearman"), 0.999)
  expect_gt(cor(tsne(along)$x[, 1], along), 0.99)
})

test_that("data without structure survives the collapse that exaggeration causes", {
  x <- noise(400, 40)
  fit <- tsne(x, exaggeration = 1000)
  expect_equal(anyDuplicated(fit$x), 0L)
  expect_gt(min(svd(fit$x)$d) / max(svd(fit$x)$d), 0.5)
  expect_lt(fit$kl_divergence, 1.05 * tsne(x, exaggeration = 1)$kl_divergence)
})

test_that("iris, which has duplicate rows, works", {
  fit <- tsne(iris[1:4])
  expect_identical(fit$x[102, ], fit$x[143, ])
  expect_equal(nrow(unique(fit$x)), 149L)
  expect_gt(label_agreement(fit$x, iris$Species), 0.94)
  expect_lt(fit$kl_divergence, 0.13)
})

test_that("rows repeated more often than there are neighbours get one place", {
  x <- clusters(200, 5)[c(1:200, rep(1:2, 300)), ]
  for (search in c("exact", "approximate")) {
    fit <- tsne(x, neighbours = search, iterations = 300)
    expect_equal(nrow(unique(fit$x)), 200L)
    expect_identical(fit$x[201:800, ], fit$x[rep(1:2, 300), ])
    expect_gt(label_agreement(fit$x[1:200, ], rep(1:4, 50)), 0.98)
  }
  expect_equal(nrow(unique(tsne(rep(c(TRUE, FALSE), 100))$x)), 2L)
  wide <- noise(60, 700)[c(1:60, 1:5), ]
  expect_equal(nrow(unique(tsne(wide)$x)), 60L)
})

test_that("threads change no bits, and the random stream is left alone", {
  x <- clusters(2500, 6)
  withr::local_seed(1)
  before <- .Random.seed
  for (search in c("exact", "approximate")) {
    fits <- lapply(c(1, 3), function(threads) {
      tsne(x, 2 + (search == "exact"), 10, iterations = 30, neighbours = search, threads = threads)
    })
    expect_identical(fits[[1]], fits[[2]])
    expect_equal(fits[[1]]$neighbours, search)
  }
  expect_identical(.Random.seed, before)
})

test_that("offsets, extreme units and a wild value cost nothing", {
  x <- clusters(200, 6)
  judge <- map_judge(x)
  plain <- judge(tsne(x)$x)
  for (changed in list(x + 1e9, x * 1e149, x * 1e-150)) {
    expect_equal(judge(tsne(changed)$x), plain, tolerance = 0.05)
  }
  wild <- tsne(rbind(x, 1e12))$x[1:200, ]
  expect_equal(judge(wild), plain, tolerance = 0.05)
})

test_that("a long descent can be interrupted, and names its stages", {
  withr::local_options(rlang_interactive = TRUE, cli.progress_show_after = 0, cli.dynamic = FALSE)
  x <- clusters(1000, 3)
  stopped <- FALSE
  # cli may draw the bar once more as it closes it.
  stop_here <- function(message) {
    if (!stopped && grepl("Arranging the map [0-9]+%", conditionMessage(message))) {
      stopped <<- TRUE
      stop("seen enough")
    }
    invokeRestart("muffleMessage")
  }
  expect_error(
    withCallingHandlers(tsne(x, iterations = 1e5, threads = 2), message = stop_here), "seen enough"
  )
})

test_that("print says what was done", {
  x <- iris[1:4]
  x[3, 2] <- NA
  fit <- tsne(x, 1, 12.5, scale. = TRUE, rank. = 2, na.action = na.omit, iterations = 100)
  for (piece in c(
    "t-SNE map of 149 observations in 1 dimension (perplexity 12.5, exact neighbours)",
    paste("KL divergence", signif(fit$kl_divergence, 3), "after 100 iterations."),
    "4 variables (centred, scaled)", "Dropped 1 row with missing values.", "Kept 2 components"
  )) {
    expect_match(printed(fit), piece, fixed = TRUE)
  }
})

# The bounds are within 2% of the better of Rtsne and openTSNE, as bench/tsne.R measures them.
test_that("PBMC cells are mapped as well as other programs map them", {
  skip_if_not_installed("Matrix")
  loadNamespace("Matrix")
  logs <- log_normalised(load_test_data("singlecell/PBMC_sc.RData")$toc)
  fit <- tsne(logs, observations = "columns")
  quality <- map_judge(fit$pca$x)(fit$x)
  expect_lt(quality[["kl"]], 1.02 * 1.3772)
  expect_gt(quality[["recall"]], 0.98 * 0.3290)
})
