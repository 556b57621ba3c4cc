# Tasks and contenders for random projection. The error is the largest distortion of a squared
# distance among the first 100 rows.

first_distances <- function(x) c(dist(as.matrix(Matrix::head(x, 100))))^2

python_contenders <- c(python_contenders, "sklearn Gaussian map", "sklearn sparse map")

tasks$random_projection <- list(
  peers = "sklearn Gaussian map",
  digest = function(result, fit) first_distances(result$x),
  reference = function(x, args) first_distances(x),
  error = function(values, exact, args) entry_error(values, exact, exact)
)

r_contenders$prismpca$random_projection <- function(x, args) {
  call_on(prismpca::random_projection, x, args)
}
