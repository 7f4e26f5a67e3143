(** Keep track of food. *)

(** An amount of food. *)
type amount =
  | Pinch  (** Hardly any. *)
  | Grams of int  (** By weight. *)
  | Cups of int * float

type 'a jar = { label : string;  (** What the lid says. *) mutable contents : 'a }

(** Names of foods. *)
type names = string list

type taste = [ `Sweet | `Sour of int ]

type _ order = Count : int -> int order

type event = ..

type event += Spilled of string  (** Something fell. *)

(** Raised when a food has run out. *)
exception Missing of string

exception Locked

(** Read a weight.
    @since 1.2 *)
val parse_grams : string -> int option

(** Read a weight, or fail.
    @deprecated Use parse_grams. *)
val grams : ?strict:bool -> string -> int

(** Add two amounts. *)
val ( +: ) : amount -> amount -> amount

val ( let* ) : 'a option -> ('a -> 'b option) -> 'b option

external weigh : amount -> float = "larder_weigh"

(** Shelves of anything. *)
module Shelf : sig
  type 'a t

  (** Take a thing down. *)
  val fetch : 'a t -> string -> 'a option

  val insert : 'a t -> string -> 'a -> unit
  val size : 'a t -> int
end

module type FOOD = sig
  type t

  val name : t -> string
end

module Stock (Food : FOOD) : sig
  val count : Food.t -> int
end

(** Weighs things. *)
class scale : int -> object
  (** Go back to zero. *)
  method tare : float -> unit
end
