#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  double x, y;
} Point;

typedef struct node {
  int item;
  struct node *below;
} Node;

typedef struct stack {
  Node *top;
} Stack;

Stack *stack_new(void) {
  return calloc(1, sizeof(Stack));
}

void stack_push(Stack *stack, int item) {
  Node *node = malloc(sizeof(Node));
  *node = (Node){item, stack->top};
  stack->top = node;
}

int stack_pop(Stack *stack) {
  Node top = *stack->top;
  free(stack->top);
  stack->top = top.below;
  return top.item;
}

double mean(const int *xs, size_t n) {
  double sum = 0;
  for (size_t i = 0; i < n; i++) sum += xs[i];
  return sum / n;
}

int is_even(int n) {
  return n % 2 == 0;
}

unsigned count_letter(const char *word, char letter) {
  unsigned count = 0;
  for (; *word; word++) count += *word == letter;
  return count;
}

char *shout(char text[]) {
  return strcat(text, "!");
}

static int ascending(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

void sort(int n, int xs[]) {
  qsort(xs, n, sizeof(int), ascending);
}

Point midpoint(Point a, const Point *b) {
  return (Point){(a.x + b->x) / 2, (a.y + b->y) / 2};
}

float sum_x(const Point points[], int n) {
  return n == 0 ? 0 : points[0].x + sum_x(points + 1, n - 1);
}

void greet(const char *name) {
  printf("Hello, %s\n", name);
}

int *range_to(int n) {
  int *all = malloc(n * sizeof(int));
  while (n--) all[n] = n;
  return all;
}

const char *first_long(char **words, int n, size_t least) {
  for (int i = 0; i < n; i++) {
    if (strlen(words[i]) >= least) return words[i];
  }
  return NULL;
}

long long big(long long n) {
  return 2 * n;
}
