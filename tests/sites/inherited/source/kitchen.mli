(** Things that stand in a kitchen. *)

class type labelled = object
  method label : string
  (** Reads the label. *)
end

class type appliance = object
  inherit labelled
  method unplug : unit
  (** Pulls the plug. *)
end

module Ware : sig
  class ['a] vessel : object
    method pour : 'a
    (** Takes one thing out. *)
  end
end

class type timer = object
  inherit appliance
  method start : int -> unit
  (** Begins to count. *)
end

class type egg_timer = timer

module Camping : sig
  class type appliance = object
    method fold : unit
  end

  class type stove = object
    inherit appliance
  end
end

module Ship : sig
  class type appliance = object
    method lash : unit
  end

  module Galley : sig
    class type oven = object
      inherit appliance
    end
  end
end

class type cooker = object
  inherit Camping.appliance
end

class kettle : object
  inherit appliance
  inherit [timer] Ware.vessel
  val spare : timer
  method timer : timer
  (** Says when it is done. *)

  method extras : timer list
  method lend : int -> timer
end

class stopwatch : int -> timer
