# Kernel PCA. R/topics/kernels.R has its task and peers. Only the first job is tuned to.

# In units for which gamma = 1 is `narrowness` over the mean squared distance. The default is near
# 1.
in_widths <- function(x, narrowness = 1) {
  variance <- sum(Matrix::colMeans(x^2) - Matrix::colMeans(x)^2)
  x * sqrt(narrowness / (2 * variance))
}

kernel_job <- function(name, input, k = 5, ..., peers = NULL, must = 2, goal = 4) {
  do.call(job, list(name, substitute(input), "kernel_pca", list(k = k, ...), peers = peers,
                    must = must, goal = goal))
}

group(
  "kernels",
  kernel_job("kernel", in_widths(dense(5000, 50))),
  kernel_job("kernel-narrow", in_widths(dense(5000, 50), 15)),
  kernel_job("kernel-flat", in_widths(noise(4000, 30))),
  kernel_job("kernel-top-50", in_widths(dense(4000, 50)), k = 50),
  kernel_job("kernel-small", in_widths(dense(800, 10)),
             peers = c("kernlab", sklearn_solvers("rbf"))),
  kernel_job("kernel-broad", in_widths(dense(3000, 1000))),
  kernel_job("kernel-sparse", in_widths(log_counts(3000, 10000, 0.02))),
  kernel_job("kernel-polynomial", in_widths(dense(4000, 20)), kernel = "polynomial",
             peers = sklearn_solvers("poly")),
  kernel_job("nystrom", in_widths(dense(200000, 50)), landmarks = 1000,
             peers = "sklearn rbf Nystroem", must = NA, goal = NA)
)
