// What the adapters of a C++ hand-in use, in C++11 or later.
//
// A container is known by its members, and not by its name. So its header is not needed, and a student who has not
// included that keeps its names.
#ifndef FAIRMARK_CALLS_HPP
#define FAIRMARK_CALLS_HPP
#ifndef FAIRMARK_LINT
#pragma GCC system_header
#endif
#include <type_traits>
#include <utility>

#include "fairmark_calls.h"

// There is one for each struct that has fields or getters.
template <class T> struct fairmark_fields {};

namespace fairmark_calls {

typedef const fairmark_value &Value;
using std::get;

// Of the overloads that apply to a type, the one with the highest rank is taken.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
typedef Rank<9> Best;

template <bool B, class T = void> using If = typename std::enable_if<B, T>::type;
template <class T> using Plain = typename std::remove_cv<typename std::remove_reference<T>::type>::type;
template <class T>
using IsNumber = std::integral_constant<bool, std::is_arithmetic<T>::value || std::is_enum<T>::value>;
template <class T> using CanMake = std::is_default_constructible<T>;
template <int N> using Index = std::integral_constant<unsigned long, N>;

template <class T> constexpr char sort_of() {
  return std::is_same<T, char>::value ? 'c' : std::is_same<T, bool>::value ? 'b'
       : std::is_floating_point<T>::value ? 'd' : std::is_unsigned<T>::value ? 'u' : 'i';
}

// The object in a slot, or the one that it points to, if that is a T.
template <class T> T *find(const fairmark_slot *slot) {
  for (int is_pointee = 0; slot->object && is_pointee < 2; is_pointee++) {
    try {
      slot->offer(slot->object, is_pointee);
    } catch (T *found) {
      return found;
    } catch (...) {
    }
  }
  return nullptr;
}

// Reading values.

template <class T> bool read(Value value, T &out);
template <class T> bool read(Value, const T &) { return false; }

template <class T> bool read_as(Value, T &, Rank<0>) { return false; }

template <class T> If<IsNumber<T>::value, bool> read_as(Value value, T &out, Rank<9>) {
  return fairmark_read_number(&value, sort_of<T>(), sizeof(T), &out);
}

template <class T> auto read_as(Value value, T &out, Rank<8>) -> decltype(T::npos, T("", 0), true) {
  if (value.sort == 's') out = T(value.text, value.count);
  return value.sort == 's';
}

template <class T> bool read_items(Value value, T *items) {
  for (unsigned long i = 0; i < value.count; i++) {
    if (!fairmark_calls::read(value.items[i], items[i])) return false;
  }
  return true;
}

inline bool read_text(Value value, char *text, unsigned long room) {
  for (unsigned long i = 0; i < room; i++) text[i] = i < value.count ? value.text[i] : 0;
  return value.count <= room;
}
template <class T> bool read_text(Value, T *, unsigned long) { return false; }

template <class T, unsigned long N> bool read_as(Value value, T (&out)[N], Rank<9>) {
  if (value.sort == 's') return read_text(value, out, N);
  return fairmark_is_sequence(&value) && value.count <= N && read_items(value, out);
}

// The memory is just large enough, so that a sanitizer sees a step past its end. Only a string has room to grow.
template <class T> If<CanMake<Plain<T>>::value, bool> read_as(Value value, T *&out, Rank<9>) {
  if (value.sort == 'n') return out = nullptr, true;
  if (value.sort == 's' && std::is_same<Plain<T>, char>::value) {
    unsigned long room = value.count + 1 + (std::is_const<T>::value ? 0 : FAIRMARK_ROOM);
    Plain<T> *text = new Plain<T>[room];
    fairmark_note_block(out = text, FAIRMARK_UNKNOWN, nullptr);
    return read_text(value, text, room);
  }

  bool is_list = fairmark_is_sequence(&value);
  Plain<T> *items = is_list || std::is_array<T>::value ? new Plain<T>[is_list ? value.count : 1]()
                                                       : (Plain<T> *)new Plain<T>();
  fairmark_note_block(out = items, is_list ? (long)value.count : (long)FAIRMARK_ONE, nullptr);
  return is_list ? read_items(value, items) : fairmark_calls::read(value, *items);
}

template <class T> If<!CanMake<Plain<T>>::value, bool> read_as(Value value, T *&out, Rank<9>) {
  out = nullptr;
  return value.sort == 'n';
}

struct FieldReader {
  Value value;
  unsigned long place, count;
  bool fits;

  template <class T> void operator()(const char *name, T &field) {
    const fairmark_value *part = fairmark_field_in(&value, name, place++, count);
    fits = fits && part && fairmark_calls::read(*part, field);
  }
};

template <class T> If<fairmark_fields<T>::fairmark_is_plain != 0, bool> read_as(Value value, T &out, Rank<9>) {
  FieldReader reader = {value, 0, fairmark_fields<T>::fairmark_count, true};
  fairmark_fields<T>::fairmark_each(out, reader);
  return reader.fits;
}

// Gives `use` each item, or each second one, as a T.
template <class T, class Use> If<CanMake<T>::value, bool> each(Value value, int stride, Use use) {
  for (unsigned long i = 0; i < value.count; i += stride) {
    T item{};
    if (!fairmark_calls::read(value.items[i], item) || !use(item, i)) return false;
  }
  return true;
}
template <class T, class Use> If<CanMake<T>::value == false, bool> each(Value value, int, Use use) {
  for (unsigned long i = 0; i < value.count; i++) {
    T *item = value.items[i].slot ? find<T>(value.items[i].slot) : nullptr;
    if (!item || !use(*item, i)) return false;
  }
  return true;
}

template <class T> auto read_as(Value value, T &out, Rank<7>) -> decltype(out.has_value(), out.emplace(), true) {
  return value.sort == 'n' || fairmark_calls::read(value, out.emplace());
}

template <class T> auto read_as(Value value, T &out, Rank<6>) -> decltype(out[typename T::key_type()], true) {
  typedef typename T::key_type Key;
  return value.sort == 'm' && each<Key>(value, 2, [&](Key &key, unsigned long at) {
    return fairmark_calls::read(value.items[at + 1], out[key]);
  });
}

template <class T, class Item = typename T::value_type>
auto read_as(Value value, T &out, Rank<5>) -> decltype(out.insert(out.end(), std::declval<Item>()), true) {
  return fairmark_is_sequence(&value) && each<Item>(value, 1, [&](Item &item, unsigned long) {
    return out.insert(out.end(), std::move(item)), true;
  });
}

// A stack or a queue.
template <class T, class Items = typename T::container_type> bool read_as(Value value, T &out, Rank<4>) {
  Items items;
  bool fits = fairmark_calls::read(value, items);
  for (auto &item : items) out.push(std::move(item));
  return fits;
}

template <class T> bool read_parts(Value, T &, Index<0>) { return true; }
template <class T, unsigned long N> bool read_parts(Value value, T &out, std::integral_constant<unsigned long, N>) {
  return read_parts(value, out, Index<N - 1>()) && fairmark_calls::read(value.items[N - 1], get<N - 1>(out));
}

template <class T> auto read_as(Value value, T &out, Rank<3>) -> decltype(out.fill(out[0]), true) {
  return fairmark_is_sequence(&value) && value.count == out.size() && read_items(value, out.data());
}

template <class T, unsigned long N = std::tuple_size<T>::value> bool read_as(Value value, T &out, Rank<2>) {
  return fairmark_is_sequence(&value) && value.count == N && read_parts(value, out, Index<N>());
}

template <class T> If<std::is_move_assignable<T>::value, bool> assign(T &out, T *from) {
  if (from) out = std::move(*from);
  return from != nullptr;
}
template <class T> If<!std::is_move_assignable<T>::value, bool> assign(T &, T *) { return false; }

// An object that another step has made is moved into its place, unless its value says all about it.
template <class T> bool read(Value value, T &out) {
  if (!value.slot) return read_as(value, out, Best());
  if (std::is_pointer<T>::value && assign(out, find<T>(value.slot))) return true;
  return fairmark_calls::read(*fairmark_value_of(value.slot), out) || assign(out, find<T>(value.slot));
}

// Writing values.

template <class T> void write(const T &object, long count = -1);

template <class T> void write_as(const T &, long, Rank<0>) { fairmark_put_string('o', "<an object>"); }

template <class T> If<IsNumber<T>::value> write_as(const T &number, long, Rank<9>) {
  fairmark_put_number(sort_of<T>(), sizeof(T), &number);
}

template <class T> auto write_as(const T &text, long, Rank<8>) -> decltype(T::npos, T("", 0), void()) {
  fairmark_put_text('s', text.data(), text.size());
}

template <class T> void write_items(const T *items, unsigned long count) {
  fairmark_put_count('l', count);
  for (unsigned long i = 0; i < count; i++) fairmark_calls::write(items[i]);
}

template <class T, unsigned long N> void write_as(const T (&items)[N], long, Rank<9>) {
  if (!std::is_same<T, char>::value) return write_items(items, N);
  unsigned long length = 0;
  while (length < N && ((const char *)items)[length]) length++;
  fairmark_put_text('s', (const char *)items, length);
}

template <class T> If<std::is_object<T>::value> write_pointee(const T *address, long count) {
  const fairmark_block *block = fairmark_block_at(address);
  if (block && (count < 0 || (block->count >= 0 && block->count < count))) count = block->count;
  else if (count < 0) count = std::is_class<T>::value ? FAIRMARK_ONE : FAIRMARK_UNKNOWN;

  bool is_text = std::is_same<T, char>::value;
  if (!address) return fairmark_put(count == 0 ? "l0" : "n");
  if (is_text && count >= 0 && !block) return fairmark_put_text('s', (const char *)address, count);
  if (is_text && count == FAIRMARK_UNKNOWN) return fairmark_put_string('s', (const char *)address);
  if (count == FAIRMARK_UNKNOWN) return fairmark_put_string('o', "<a pointer>");
  if (!fairmark_enter(address)) return;
  count == FAIRMARK_ONE ? fairmark_calls::write(*address) : write_items(address, count);
  fairmark_leave();
}

template <class T>
auto write_as(const T &address, long count, Rank<8>)
    -> If<std::is_pointer<T>::value, decltype(write_pointee(address, 0))> {
  write_pointee(address, count);
}

template <class T, class Pointee = typename T::element_type> void write_as(const T &pointer, long count, Rank<7>) {
  write_pointee(pointer.get(), count);
}

struct FieldWriter {
  template <class T> void operator()(const char *name, const T &field) {
    fairmark_put_string('s', name);
    fairmark_calls::write(field);
  }
};

template <class T>
auto write_as(const T &object, long, Rank<9>) -> decltype(fairmark_fields<T>::fairmark_name(), void()) {
  if (!fairmark_fields<T>::fairmark_is_plain && !fairmark_is_showing()) return write_as(object, 0, Rank<0>());
  FieldWriter writer;
  fairmark_put_count('r', 1 + 2 * fairmark_fields<T>::fairmark_count);
  fairmark_put_string('s', fairmark_fields<T>::fairmark_name());
  fairmark_fields<T>::fairmark_each(const_cast<T &>(object), writer);
}

template <class T> auto write_as(const T &option, long, Rank<6>) -> decltype(option.has_value(), *option, void()) {
  option.has_value() ? fairmark_calls::write(*option) : fairmark_put("n");
}

template <class T, class Mapped = typename T::mapped_type> void write_as(const T &map, long, Rank<5>) {
  fairmark_put_count('m', 2 * map.size());
  for (const auto &entry : map) fairmark_calls::write(entry.first), fairmark_calls::write(entry.second);
}

template <class T> char group_of(typename T::key_type *) { return 'z'; }
template <class T> char group_of(...) { return 'l'; }

template <class T, class Item = typename T::value_type>
auto write_as(const T &items, long, Rank<4>) -> decltype(items.begin(), items.size(), void()) {
  fairmark_put_count(group_of<T>(nullptr), items.size());
  for (const Item &item : items) fairmark_calls::write(item);
}

// A stack or a queue keeps its items in a member that only a derived class may name.
template <class T, class Items = typename T::container_type> void write_as(const T &adaptor, long, Rank<3>) {
  struct Opened : T {
    static const Items &items(const T &adaptor) { return adaptor.*&Opened::c; }
  };
  fairmark_calls::write(Opened::items(adaptor));
}

template <class T> void write_parts(const T &, Index<0>) {}
template <class T, unsigned long N> void write_parts(const T &tuple, std::integral_constant<unsigned long, N>) {
  write_parts(tuple, Index<N - 1>());
  fairmark_calls::write(get<N - 1>(tuple));
}

template <class T, unsigned long N = std::tuple_size<T>::value> void write_as(const T &tuple, long, Rank<2>) {
  fairmark_put_count('u', N);
  write_parts(tuple, Index<N>());
}

template <class T> void write(const T &object, long count) { write_as(object, count, Best()); }

// Slots.

template <class T> If<std::is_class<T>::value> offer_pointee(T *const &pointer, Rank<2>) {
  throw const_cast<Plain<T> *>(pointer);
}
template <class T, class Pointee = typename T::element_type>
void offer_pointee(const T &pointer, Rank<1>) {
  throw pointer.get();
}
template <class T> void offer_pointee(const T &, Rank<0>) {}

template <class T> void place(fairmark_slot *slot, T *object) {
  slot->object = (void *)object;
  slot->write = [](const fairmark_slot *own, long count) { fairmark_calls::write(*(const T *)own->object, count); };
  slot->offer = [](void *own, int is_pointee) {
    if (!is_pointee) throw (Plain<T> *)own;
    offer_pointee(*(T *)own, Best());
  };
}

// What a pointer that is returned leads to is not the function's to free, and so is no leak.
template <class T> void note(T *pointer) { fairmark_note_block((const void *)pointer, FAIRMARK_UNKNOWN, nullptr); }
template <class T> void note(const T &) {}

template <class T> If<std::is_destructible<T>::value> destroy(T *object) { delete object; }
template <class T> If<!std::is_destructible<T>::value> destroy(T *) {}

template <class T> void own(fairmark_slot *slot, T *object) {
  place(slot, object);
  fairmark_at_end([](void *own) { fairmark_calls::note(*(T *)own), fairmark_calls::destroy((T *)own); }, object);
}

template <class T> If<CanMake<T>::value, T *> make() { return new T(); }
template <class T> If<!CanMake<T>::value, T *> make() { return nullptr; }

// A parameter of the type P.
template <class P> struct Argument {
  typedef Plain<P> T;
  // What cannot be copied is moved.
  typedef typename std::conditional<std::is_reference<P>::value, P,
      typename std::conditional<std::is_copy_constructible<T>::value, T &, T &&>::type>::type Passed;
  T *object;
};

template <class T> bool point_into(T *&, const fairmark_slot *, Rank<0>) { return false; }
template <class T> If<std::is_object<T>::value, bool> point_into(T **&object, const fairmark_slot *slot, Rank<1>) {
  Plain<T> *pointee = find<Plain<T>>(slot);
  if (!pointee) return false;
  fairmark_at_end([](void *own) { delete (T **)own; }, object = new T *(pointee));
  return true;
}

template <class Signature, int N> struct NthOf;
template <class First, class... Rest> struct NthOf<void(First, Rest...), 0> { typedef First type; };
template <int N, class First, class... Rest> struct NthOf<void(First, Rest...), N> : NthOf<void(Rest...), N - 1> {};
template <class Signature, int N> using Nth = typename NthOf<Signature, N>::type;

// A base through which the types that a class declares are in scope.
struct Nothing {};
template <class T> struct Scope : std::conditional<__is_final(T), Nothing, T> {};

}  // namespace fairmark_calls

template <class P> bool fairmark_take(fairmark_calls::Argument<P> &argument, fairmark_slot *slot) {
  typedef fairmark_calls::Plain<P> T;
  argument.object = fairmark_calls::find<T>(slot);
  if (argument.object || fairmark_calls::point_into(argument.object, slot, fairmark_calls::Best())) return true;

  const fairmark_value *value = fairmark_value_of(slot);
  fairmark_slot made = *slot;
  if ((argument.object = fairmark_calls::make<T>())) fairmark_calls::own(&made, argument.object);
  if (!argument.object || !fairmark_calls::read(*value, *argument.object)) return false;
  *slot = made;
  return true;
}

template <class P> typename fairmark_calls::Argument<P>::Passed fairmark_pass(fairmark_calls::Argument<P> &argument) {
  return static_cast<typename fairmark_calls::Argument<P>::Passed>(*argument.object);
}

template <class T> void fairmark_own(fairmark_slot *slot, T *result) { fairmark_calls::own(slot, result); }

template <class T> bool fairmark_make(fairmark_slot *slot) {
  T *made = fairmark_calls::make<T>();
  if (made) fairmark_calls::own(slot, made);
  return made != nullptr;
}

// A number or a string is copied, since a later call may remove what the reference leads to.
template <class T> void fairmark_refer(fairmark_slot *slot, T &&result) {
  fairmark_calls::place(slot, &result);
  const fairmark_value *value = fairmark_value_of(slot);
  if (!value->items && value->sort != 'o') slot->object = nullptr, slot->value = value;
}

#endif
