/* The rest of the driver for C: it lays values out by their shapes, and reads them back. */
#ifndef FAIRMARK_LINT
#pragma GCC system_header
#endif

static int has_word(const char *name, const char *word) {
  unsigned long i = 0;
  while (word[i] && (name[i] | 32) == word[i]) i++;
  return !word[i] || (*name && has_word(name + 1, word));
}

static void forget(void *pointer) {
  *(void **)pointer = NULL;
}

/* What a call returned is forgotten at the end of the case, if it was given to be freed.
   Whatever is left of it is then a leak. */
static int attempt(const fairmark_adapter *adapter, fairmark_slot **arguments, unsigned long step) {
  int frees = adapter->count == 1 && (has_word(adapter->entry, "free") || has_word(adapter->entry, "destroy"));
  if (!adapter->call(arguments, &slots[step])) return 0;

  if (frees && !arguments[0]->value && ((const fairmark_shape *)arguments[0]->type)->sort == '*') {
    fairmark_at_end(forget, arguments[0]->object);
  }
  return 1;
}

static void flush_streams(void) {}

/* Two files have shapes of their own for one struct, and only one may see its fields. */
static int same_shape(const fairmark_shape *a, const fairmark_shape *b) {
  if (a->sort != b->sort) return 0;
  if (a->sort == 'r') return same_text(a->tag, b->tag);
  if (a->sort == '*') {
    int is_any = (a->item->sort == 'r' && same_text(a->item->tag, "void"));
    return is_any || same_shape(a->item, b->item);
  }
  if (a->sort == 'l') return (!a->count || !b->count || a->count == b->count) && same_shape(a->item, b->item);
  return a->size == b->size;
}

static void put_object(const char *object, const fairmark_shape *shape, long count);

static void put_items(const char *items, const fairmark_shape *item, unsigned long count) {
  unsigned long i;
  fairmark_put_count('l', count);
  for (i = 0; i < count; i++) put_object(items + i * item->size, item, -1);
}

static void put_pointee(const char *address, const fairmark_shape *item, long count) {
  const fairmark_block *block = fairmark_block_at(address);
  if (block && same_shape(item, (const fairmark_shape *)block->item)) {
    item = (const fairmark_shape *)block->item;
    if (count < 0 || (block->count >= 0 && block->count < count)) count = block->count;
  } else if (count < 0) {
    count = item->sort == 'r' ? FAIRMARK_ONE : FAIRMARK_UNKNOWN;
  }

  if (!address) {
    fairmark_put(count == 0 ? "l0" : "n");
  } else if (item->sort == 'c' && count >= 0 && !block) {
    fairmark_put_text('s', address, (unsigned long)count);
  } else if (item->sort == 'c' && count == FAIRMARK_UNKNOWN) {
    fairmark_put_string('s', address);
  } else if (count == FAIRMARK_UNKNOWN) {
    fairmark_put_string('o', "<a pointer>");
  } else if (fairmark_enter(address)) {
    if (count == FAIRMARK_ONE) put_object(address, item, -1);
    else put_items(address, item, (unsigned long)count);
    fairmark_leave();
  }
}

static void put_object(const char *object, const fairmark_shape *shape, long count) {
  unsigned long i = 0;
  if (shape->sort == '*') {
    put_pointee(*(const char *const *)object, shape->item, count);
  } else if (shape->sort == 'l' && shape->item->sort == 'c') {
    while (i < shape->count && object[i]) i++;
    fairmark_put_text('s', object, i);
  } else if (shape->sort == 'l') {
    put_items(object, shape->item, shape->count);
  } else if (shape->sort != 'r') {
    fairmark_put_number(shape->sort, shape->size, object);
  } else if (shape->count == 0) {
    fairmark_put_string('o', "<a struct>");
  } else {
    fairmark_put_count('r', 1 + 2 * shape->count);
    fairmark_put_string('s', shape->name);
    for (i = 0; i < shape->count; i++) {
      fairmark_put_string('s', shape->fields[i].name);
      put_object(object + shape->fields[i].offset, shape->fields[i].shape, -1);
    }
  }
}

static void put_typed_slot(const fairmark_slot *slot, long count) {
  put_object((const char *)slot->object, (const fairmark_shape *)slot->type, count);
}

static int fill(char *object, const fairmark_shape *shape, const fairmark_value *value, int is_constant);

static int fill_items(char *items, const fairmark_shape *item, const fairmark_value *value, int is_constant) {
  unsigned long i;
  for (i = 0; i < value->count; i++) {
    if (!fill(items + i * item->size, item, &value->items[i], is_constant)) return 0;
  }
  return 1;
}

/* The memory is just large enough, so that a sanitizer sees a step past its end. Only a string has room to grow. */
static int fill_pointer(char **pointer, const fairmark_shape *item, const fairmark_value *value, int is_constant) {
  int is_list = fairmark_is_sequence(value) && !(value->sort == 'u' && item->sort == 'r');
  if (value->sort == 'n' && !(item->sort == '*' && item->item->sort == 'r')) return 1;
  if (item->sort == 'c' && value->sort == 's') {
    *pointer = (char *)calloc(value->count + 1 + (is_constant ? 0 : FAIRMARK_ROOM), 1);
    copy_bytes(*pointer, value->text, value->count);
    fairmark_note_block(*pointer, FAIRMARK_UNKNOWN, item);
    return 1;
  }

  if (item->sort == 'l' && item->count == 0 && is_list && value->count > 0) {
    fairmark_shape *row = (fairmark_shape *)own_memory(sizeof(fairmark_shape));
    *row = *item;
    row->count = value->items[0].count;
    row->size = row->count * row->item->size;
    item = row;
  }
  *pointer = (char *)calloc(is_list ? value->count : 1, item->size);
  fairmark_note_block(*pointer, is_list ? (long)value->count : FAIRMARK_ONE, item);
  return is_list ? fill_items(*pointer, item, value, is_constant) : fill(*pointer, item, value, is_constant);
}

/* The object starts as zeros. */
static int fill(char *object, const fairmark_shape *shape, const fairmark_value *value, int is_constant) {
  unsigned long i;
  if (value->sort == '@') {
    const void *taken = fairmark_take(value->slot, shape, is_constant);
    if (taken) copy_bytes(object, taken, shape->size);
    return taken != NULL;
  }
  if (shape->sort == '*') return fill_pointer((char **)object, shape->item, value, is_constant);
  if (shape->sort == 'l' && shape->item->sort == 'c' && value->sort == 's') {
    if (value->count <= shape->count) copy_bytes(object, value->text, value->count);
    return value->count <= shape->count;
  }
  if (shape->sort == 'l') {
    return fairmark_is_sequence(value) && value->count <= shape->count &&
           fill_items(object, shape->item, value, is_constant);
  }
  if (shape->sort != 'r') return fairmark_read_number(value, shape->sort, shape->size, object);
  /* A record with no fields is for a function to fill in. */
  if (value->sort == 'r' && value->count == 1) return shape->size > 0;

  for (i = 0; i < shape->count; i++) {
    const fairmark_field *field = &shape->fields[i];
    const fairmark_value *part = fairmark_field_in(value, field->name, i, shape->count);
    if (!part || !fill(object + field->offset, field->shape, part, is_constant)) return 0;
  }
  return shape->count > 0;
}

void *fairmark_take(fairmark_slot *slot, const fairmark_shape *shape, int is_constant) {
  const fairmark_shape *held = (const fairmark_shape *)slot->type;
  char *object;
  if (slot->object && same_shape(shape, held)) return slot->object;
  if (slot->object && shape->sort == '*' && same_shape(shape->item, held)) return &slot->object;
  if (slot->object && held->sort == '*' && same_shape(shape, held->item)) return *(void **)slot->object;

  object = (char *)own_memory(shape->size);
  if (!fill(object, shape, fairmark_value_of(slot), is_constant)) return NULL;
  slot->object = object, slot->type = shape, slot->write = put_typed_slot;
  return object;
}

void fairmark_keep(fairmark_slot *slot, const fairmark_shape *shape, const void *result) {
  slot->object = own_memory(shape->size), slot->type = shape, slot->write = put_typed_slot;
  copy_bytes(slot->object, result, shape->size);
}
