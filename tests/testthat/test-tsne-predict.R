test_that("new rows land in their own clusters, in any dimension", {
  x <- clusters(340, 8)
  groups <- rep(1:4, 85)
  for (k in 1:3) {
    fit <- tsne(x[1:300, ], k, iterations = 300)
    places <- predict(fit, x[301:340, ])
    nearest <- apply(places, 1, function(place) which.min(colSums((t(fit$x) - place)^2)))
    expect_equal(groups[nearest], groups[301:340])
    expect_equal(colnames(places), colnames(fit$x))
  }
})

test_that("a new row's place is a minimum of its own exact divergence", {
  x <- measurements(210, 4)
  fit <- tsne(x[1:200, ], iterations = 300)
  places <- predict(fit, x[201:210, ])
  for (i in 1:10) {
    squares <- colSums((t(x[1:200, ]) - x[200 + i, ])^2)
    near <- order(squares)[1:15]
    p <- gaussian_weights(squares[near], 5)
    cost <- function(place) {
      w <- 1 / (1 + colSums((t(fit$x) - place)^2))
      log(sum(w)) - sum(p * log(w[near]))
    }
    expect_lt(cost(places[i, ]) - stats::optim(places[i, ], cost, method = "BFGS")$value, 1e-3)
  }
})

test_that("fitted rows keep their places", {
  for (x in list(iris[1:4], measurements(80, 600), measurements(100, 60) + 1e9)) {
    fit <- tsne(x, iterations = 60)
    expect_identical(predict(fit), fit$x)
    expect_identical(predict(fit, x), fit$x)
  }
})

test_that("a place depends on neither other rows, nor threads, nor the session", {
  x <- measurements(400, 5)
  fit <- tsne(x[1:300, ], scale. = TRUE, iterations = 100)
  new <- x[301:400, ]
  places <- predict(fit, new, threads = 1)
  expect_identical(predict(fit, new, threads = 3), places)
  expect_equal(predict(fit, new[c(70, 3), ]), places[c(70, 3), ], tolerance = 1e-6)
  expect_identical(in_new_session(function(fit, new) predict(fit, new), fit, new), places)
})

test_that("new data is read as it is for a PCA", {
  fit <- tsne(iris[1:4], iterations = 60)
  new <- iris[c(1, 60, 120), ]
  new$Sepal.Length <- new$Sepal.Length + 0.05
  places <- predict(fit, new[1:4])
  expect_equal(rownames(places), c("1", "60", "120"))
  expect_identical(predict(fit, new[5:1]), places)
  expect_equal(predict(fit, t(new[1:4]), observations = "columns"), places, tolerance = 1e-6)
  expect_equal(dim(predict(fit, new[0, ])), c(0L, 2L))

  expect_refusal(predict(fit, new[-2]), "newdata", "`Sepal.Width`")
  expect_refusal(predict(fit, new[1:4] * 1e200), "range", "same units")
  expect_refusal(predict(fit, new, whiten = TRUE), "argument", "`whiten`")
  expect_refusal(predict(fit, new, perplexity = 500), "argument", "at most 148")
  new[2, 1] <- NA
  expect_no_match(conditionMessage(expect_refusal(predict(fit, new), "missing")), "impute")
  places[2, ] <- NA
  expect_identical(predict(fit, new, na.action = na.exclude), places)
})

test_that("held-out digits land among their own kind", {
  digits <- load_test_data("usps/zip.train.RData")
  fit <- tsne(digits[1:2000, -1])
  places <- predict(fit, digits[2001:2500, -1])
  nearest <- apply(places, 1, function(place) which.min(colSums((t(fit$x) - place)^2)))
  expect_gt(label_agreement(fit$x, digits[1:2000, 1]), 0.94)
  expect_gt(mean(digits[nearest, 1] == digits[2001:2500, 1]), 0.92)
})
