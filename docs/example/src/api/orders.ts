import type { Order } from "../generated/types";

export const total = (orders: Order[]): number => orders.reduce((sum, order) => sum + order.cents, 0);
