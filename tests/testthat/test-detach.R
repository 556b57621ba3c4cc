test_that("a saved fit holds none of the data, however it was called", {
  fitters <- list(
    function(data) pca(data, retx = FALSE),
    function(data) do.call(pca, list(data, retx = FALSE)),
    function(data) pca(~ V1 + V2, data, retx = FALSE),
    function(data) pca(~ log(V1^2) + V2, data, retx = FALSE),
    function(data) do.call(pca, list(~ log(V1^2) + V2, data, data$V1 > 0, retx = FALSE)),
    function(data) with(data, pca(~ sin(V1) + V2, retx = FALSE)),
    function(data) pca(~ data$V1 + data$V2, retx = FALSE),
    function(data) {
      shift <- 2
      moved <- function(values) values + shift
      pca(~ moved(V1) + V2, data, retx = FALSE)
    }
  )
  data <- as.data.frame(noise(50000L, 2L))
  for (fitter in fitters) {
    # Under testthat the enclosing environments are copies of the namespace, and hold `data` too.
    environment(fitter) <- globalenv()
    expect_lt(length(serialize(fitter(data), NULL)), 20000L, label = deparse1(body(fitter)))
  }
})

test_that("a fit keeps the local functions and constants of its formula into another session", {
  fitter <- function(data, power) {
    offset <- 3
    moved <- function(values) log(values + offset)
    pca(~ moved(mpg) + I(wt^power), data)
  }
  environment(fitter) <- globalenv()
  fit <- fitter(mtcars, 2)
  expect_close(fit$sdev, prcomp(cbind(log(mtcars$mpg + 3), mtcars$wt^2))$sdev)
  expect_close(in_new_session(function(fit) predict(fit, mtcars), fit), fit$x)
})

test_that("changing a constant later does not change predictions", {
  power <- 2
  fit <- pca(~ mpg + I(wt^power), mtcars)
  power <- 3
  expect_close(predict(fit, mtcars), fit$x)
})
