/* Structs in large heap blocks, reached at random: Dijkstra's shortest paths among N nodes. */
#include <stdio.h>
#include <stdlib.h>

#ifndef N
#define N 150000
#endif

enum { EDGES = 5 * N, FAR = 1 << 30 };

struct edge { int to, length, next; };
struct visit { int distance, node; };

static struct visit *queue;
static int waiting;

static void swap(struct visit *a, struct visit *b)
{
    struct visit kept = *a;
    *a = *b;
    *b = kept;
}

static void push(struct visit visit)
{
    int at = waiting++;

    queue[at] = visit;
    for (; at > 0 && queue[(at - 1) / 2].distance > queue[at].distance; at = (at - 1) / 2)
        swap(&queue[at], &queue[(at - 1) / 2]);
}

static struct visit pop(void)
{
    struct visit nearest = queue[0];

    queue[0] = queue[--waiting];
    for (int at = 0, child = 1; child < waiting; at = child, child = 2 * at + 1) {
        if (child + 1 < waiting && queue[child + 1].distance < queue[child].distance)
            child++;
        if (queue[at].distance <= queue[child].distance)
            break;
        swap(&queue[at], &queue[child]);
    }
    return nearest;
}

static int random_below(int limit)
{
    static unsigned seed = 1;

    seed = seed * 1103515245u + 12345u;
    return (seed >> 8) % limit;
}

int main(void)
{
    struct edge *edges = malloc(EDGES * sizeof *edges);
    int *first = malloc(N * sizeof *first), *distance = malloc(N * sizeof *distance);
    unsigned sum = 0;

    queue = malloc((EDGES + 1) * sizeof *queue);
    for (int node = 0; node < N; node++) {
        first[node] = -1;
        distance[node] = FAR;
    }
    for (int i = 0; i < EDGES; i++) {
        int from = i < 5 ? 0 : random_below(N);
        edges[i].to = random_below(N);
        edges[i].length = random_below(100) + 1;
        edges[i].next = first[from];
        first[from] = i;
    }

    distance[0] = 0;
    push((struct visit){0, 0});
    while (waiting > 0) {
        struct visit visit = pop();
        if (visit.distance > distance[visit.node])
            continue;
        sum += visit.distance;
        for (int i = first[visit.node]; i >= 0; i = edges[i].next) {
            struct visit further = {visit.distance + edges[i].length, edges[i].to};
            if (further.distance < distance[further.node]) {
                distance[further.node] = further.distance;
                push(further);
            }
        }
    }

    printf("paths %u\n", sum);
    free(edges);
    free(first);
    free(distance);
    free(queue);
    return 0;
}
