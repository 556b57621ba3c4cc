test_that("the dimension is Dasgupta and Gupta's bound, rounded up", {
  # The bounds are 663.14, 11841.87, 1112658.5, 7894.6 and 9868.2.
  expect_identical(jl_dimension(1e6, c(0.5, 0.1, 0.01)), c(664, 11842, 1112659))
  expect_identical(jl_dimension(c(1, 1e4, 1e5)), c(1, 7895, 9869))
})

test_that("bad arguments are refused", {
  for (eps in list(0, 1, NA, "0.1", NULL, c(0.1, -1))) {
    expect_refusal(jl_dimension(10, eps), "argument", "`eps`")
  }
  for (n in list(0, 2.5, NA_real_, "9", NULL)) expect_refusal(jl_dimension(n), "argument", "`n`")
  expect_refusal(jl_dimension(), "argument", "`n`")
  expect_refusal(jl_dimension(2:4, c(0.1, 0.2)), "argument", "as many")
})
