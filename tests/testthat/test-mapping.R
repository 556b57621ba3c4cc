mappings <- list(
  function(x, ...) kernel_pca(x, ...), function(x, ...) tsne(x, ..., iterations = 30L),
  function(x, ...) random_projection(x, 2L, ...)
)

test_that("a value that would round the other rows away is an error that names its column", {
  x <- as.matrix(iris[1:4])
  for (fit in mappings) {
    expect_refusal(fit(replace(x, 160L, 1e20)), "range", "`Sepal.Width`", "`NA`")
    expect_refusal(fit(rbind(9.97e36, x)), "range", "too far from the rest")
    expect_identical(nrow(fit(replace(x, 160L, 1e8))$x), 150L)
    expect_identical(nrow(fit(cbind(x + 1e12, rare = c(50, double(149L))))$x), 150L)
    expect_identical(nrow(fit(x[c(rep(1L, 140L), 2:11), ])$x), 150L)
  }
})

test_that("`scale` matches `scale.`, as in pca()", {
  for (fit in mappings) {
    expect_identical(withr::with_seed(1L, fit(mtcars, scale = TRUE))$x,
                     withr::with_seed(1L, fit(mtcars, scale. = TRUE))$x)
  }
})
