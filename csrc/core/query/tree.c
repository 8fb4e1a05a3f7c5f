#include "tree.h"

/* Rotations keep the height near 1.44 log2 of the leaves. */
enum { DEEPEST = 128 };

static tw_box joined(tw_box a, tw_box b) {
  return (tw_box){tw_lesser(a.x1, b.x1), tw_lesser(a.y1, b.y1), tw_greater(a.x2, b.x2),
                  tw_greater(a.y2, b.y2)};
}

static double girth(tw_box box) {
  return (box.x2 - box.x1) + (box.y2 - box.y1);
}

static void keep_spare(tw_tree *tree, tw_node *node) {
  node->parent = tree->spares;
  tree->spares = node;
  tree->spare_count++;
}

static tw_node *take_spare(tw_tree *tree) {
  tw_node *node = tree->spares;
  tree->spares = node->parent;
  tree->spare_count--;
  return node;
}

bool tw_tree_reserve(const tw_allocator *allocator, tw_tree *tree, size_t leaves) {
  while (tree->spare_count + (tree->root ? 0 : 1) < leaves) {
    tw_node *node = tw_alloc(allocator, 1, sizeof *node);
    if (!node) return false;
    keep_spare(tree, node);
  }
  return true;
}

static tw_node **link_to(tw_tree *tree, const tw_node *node) {
  return node->parent ? &node->parent->children[node->parent->children[1] == node] : &tree->root;
}

static void fit(tw_node *node) {
  tw_node *a = node->children[0], *b = node->children[1];
  a->parent = b->parent = node;
  node->box = joined(a->box, b->box);
  node->height = 1 + (a->height > b->height ? a->height : b->height);
}

/* Where one child is taller by two, its taller child changes places with the other. */
static void refit_upwards(tw_node *node) {
  for (; node; node = node->parent) {
    int tall = node->children[1]->height > node->children[0]->height;
    tw_node *high = node->children[tall], *low = node->children[!tall];
    if (high->height > low->height + 1) {
      int lead = high->children[1]->height - high->children[0]->height;
      int rising = lead != 0 ? lead > 0
                             : girth(joined(low->box, high->children[0]->box)) <
                                   girth(joined(low->box, high->children[1]->box));
      node->children[!tall] = high->children[rising];
      high->children[rising] = low;
      fit(high);
    }
    fit(node);
  }
}

/* What it adds to the tree to put the box at or below this node. */
static double cost_of(const tw_node *node, tw_box box) {
  return girth(joined(node->box, box)) - (node->height > 0 ? girth(node->box) : 0);
}

void tw_tree_insert(tw_tree *tree, tw_node *leaf) {
  leaf->height = 0;
  leaf->parent = NULL;
  tw_node *sibling = tree->root;
  if (!sibling) {
    tree->root = leaf;
    return;
  }
  while (sibling->height > 0)
    sibling =
        sibling
            ->children[cost_of(sibling->children[1], leaf->box) < cost_of(sibling->children[0], leaf->box)];
  tw_node *pair = take_spare(tree);
  *pair = (tw_node){.parent = sibling->parent, .children = {sibling, leaf}};
  *link_to(tree, sibling) = pair;
  refit_upwards(pair);
}

void tw_tree_remove(tw_tree *tree, tw_node *leaf) {
  tw_node *pair = leaf->parent;
  if (!pair) {
    tree->root = NULL;
    return;
  }
  tw_node *sibling = pair->children[pair->children[0] == leaf];
  *link_to(tree, pair) = sibling;
  sibling->parent = pair->parent;
  keep_spare(tree, pair);
  refit_upwards(sibling->parent);
}

void tw_tree_free(const tw_allocator *allocator, tw_tree *tree) {
  tw_node *stack[DEEPEST] = {tree->root};
  for (int count = tree->root != NULL; count > 0;) {
    tw_node *node = stack[--count];
    if (node->height == 0) continue;
    stack[count++] = node->children[0];
    stack[count++] = node->children[1];
    tw_free(allocator, node);
  }
  while (tree->spares) tw_free(allocator, take_spare(tree));
  *tree = (tw_tree){0};
}

static double progress(const tw_node *node, tw_point move) {
  return (node->box.x1 + node->box.x2) * move.x + (node->box.y1 + node->box.y2) * move.y;
}

void tw_tree_search(const tw_tree *tree, const tw_probe *probe, const double *limit, tw_leaf_visitor *visit,
                    void *context) {
  tw_node *stack[DEEPEST];
  stack[0] = tree->root;
  tw_box from = probe->box;
  tw_point move = {probe->move.x * *limit, probe->move.y * *limit};
  tw_box all = joined(from, (tw_box){from.x1 + move.x, from.y1 + move.y, from.x2 + move.x, from.y2 + move.y});
  bool moves = probe->move.x != 0 || probe->move.y != 0;
  for (int count = tree->root != NULL; count > 0;) {
    tw_node *node = stack[--count];
    tw_box box = node->box;
    if (box.x1 > all.x2 || box.x2 < all.x1 || box.y1 > all.y2 || box.y2 < all.y1) continue;
    if (moves ? !tw_probe_nears(probe, box, *limit) : *limit < 0) continue;
    if (node->height == 0) {
      visit(context, node);
      continue;
    }
    int nearer = moves && progress(node->children[1], move) < progress(node->children[0], move);
    stack[count++] = node->children[!nearer];
    stack[count++] = node->children[nearer];
  }
}
